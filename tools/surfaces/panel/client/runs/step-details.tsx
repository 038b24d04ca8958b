import type { VNode } from 'preact'
import type { Output, RunView, StepView } from '../../protocol.js'
import { errorText } from '../base/error-text.js'
import { pathOf } from '../base/format.js'
import { Log } from '../parts/log.js'
import { StoredLog } from '../parts/stored-log.js'
import { statusOfStep } from '../state/run-status.js'

export function StepDetails({ run, step }: { run: RunView; step: StepView }): VNode {
  const { path, uses, note, error, runId } = step
  const isDeclined = statusOfStep(run, step, false) === 'declined'
  return (
    <section class="step-details" aria-label={`Step ${pathOf(path)}`}>
      <p>
        <strong>{pathOf(path)}</strong>{' '}
        <span class="muted">
          uses {uses}
          {note && ` · ${note}`}
        </span>
      </p>
      {error && !isDeclined && <p class="problem">{errorText(error.message)}</p>}
      {runId ? <StoredLog runId={runId} /> : <LinesSoFar output={run.output} path={path} />}
    </section>
  )
}

/** A step's log is known only once it ends. Until then, its lines are those with its label. */
function LinesSoFar({ output, path }: { output: Output; path: string[] }): VNode {
  const label = `[${path.join(' > ')}`
  const own = (text: string): string =>
    text
      .split(/(?<=\n)/)
      .filter((line) => line.startsWith(`${label}] `) || line.startsWith(`${label} > `))
      .map((line) => (line.startsWith(`${label}] `) ? line.slice(label.length + 2) : line))
      .join('')
  const [head, tail] = [own(output.head), own(output.tail)]
  if (head + tail === '' && output.omittedBytes === 0) {
    return <p class="muted">It has printed nothing.</p>
  }
  return (
    <Log output={{ ...output, head, tail }} isLive whereIsTheRest="History has the whole log." />
  )
}
