import type { VNode } from 'preact'
import type { Json } from '../../../../base/json.js'
import type { RunView } from '../../protocol.js'
import { plainText } from '../base/ansi.js'
import { errorText } from '../base/error-text.js'
import { asText, pathOf } from '../base/format.js'
import { Command } from '../parts/command.js'
import { Data } from '../parts/data.js'
import { Download } from '../parts/download.js'
import { Log } from '../parts/log.js'
import { Part } from '../parts/part.js'
import { statusOfRun } from '../state/run-status.js'
import { resultsOf, startOfService } from './results.js'
import { Steps } from './steps.js'

export function RunBody({ run }: { run: RunView }): VNode {
  const { result, output, stderr, stderrOmittedBytes, steps, command } = run
  const printed = output.head + output.tail
  const showsStderr = Boolean(result?.error) && stderr.trim() !== ''
  const results = resultsOf(run)
  const started = result && startOfService(result)
  const isRepeated =
    output.omittedBytes === 0 &&
    ((showsStderr && printed.trim() === stderr.trim()) ||
      (run.printsData.includes(run.actionId) && isParsedFrom(printed, results[0]?.shown)))
  const log = result?.logFile && (
    <Download source={{ runId: result.runId, kind: 'log' }}>Download the log</Download>
  )
  const whereIsTheRest = log ? 'Download the log for all of it.' : 'History has the whole log.'
  return (
    <div class="run-body">
      {steps.length > 0 && <Steps run={run} />}
      <Problem run={run} quoted={showsStderr ? stderr : ''} />
      {started && <p class="muted">{started}</p>}
      {showsStderr && (
        <Part title="stderr" aside={isRepeated && log}>
          <Log
            output={{ head: '', omittedBytes: stderrOmittedBytes, tail: stderr }}
            whereIsTheRest={whereIsTheRest}
          />
        </Part>
      )}
      {results.map(({ title, value, shown }) => (
        <Part title={title} aside={<DownloadData name={result!.runId} value={value} />}>
          <Data value={shown} />
        </Part>
      ))}
      {printed !== '' && !isRepeated && (
        <Part title="Output" aside={log}>
          <Log output={output} isLive={!result} whereIsTheRest={whereIsTheRest} />
        </Part>
      )}
      {result?.dataFile && (
        <p class="muted">
          The result is too large to show. It is in <code>{result.dataFile}</code>.{' '}
          <Download source={{ runId: result.runId, kind: 'data' }}>Download the result</Download>
        </p>
      )}
      {run.kind !== 'request' && <Command command={command} />}
      {run.kind === 'request' && result && (
        <p class="hint">The agent gets this result when it repeats its call.</p>
      )}
    </div>
  )
}

function Problem({ run, quoted }: { run: RunView; quoted: string }): VNode | null {
  const error = run.result?.error
  if (!error) return null
  const declined = run.questions.find(({ state }) => state === 'declined')
  const hasOtherFailure = run.steps.some((step) => step.error && step.error.code !== 'DENIED')
  if (declined && statusOfRun(run, false) === 'declined' && !hasOtherFailure) {
    const where = declined.step.length > 0 ? ` at the step ${pathOf(declined.step)}` : ''
    return <p class="muted">The answer was no{where}, so it did not go on.</p>
  }
  // A failed command's message ends by quoting its stderr, which has a place of its own here.
  const [first, ...rest] = errorText(error.message).split('\n')
  const shown = plainText(quoted)
  const message = [first, ...rest.filter((line) => !quoted || !shown.includes(line.trim()))]
  return (
    <p class={error.code === 'CANCELLED' ? 'muted' : 'problem'}>
      <span class="code">{error.code}</span> {message.join('\n')}
    </p>
  )
}

function DownloadData({ name, value }: { name: string; value: Json }): VNode {
  const source =
    typeof value === 'string'
      ? { name: `${name}.txt`, text: value }
      : { name: `${name}.json`, text: JSON.stringify(value, null, 2) }
  return <Download source={source}>Download</Download>
}

/** Whether the output is no more than this value, as JSON or as lines. */
function isParsedFrom(printed: string, value: Json | undefined): boolean {
  if (Array.isArray(value) && value.map(asText).join('\n') === printed.trim()) return true
  try {
    return asText(JSON.parse(printed)) === asText(value)
  } catch {
    return false
  }
}
