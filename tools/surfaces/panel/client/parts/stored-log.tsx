import type { VNode } from 'preact'
import { useAnswer, useClock } from '../base/hooks.js'
import { useStore } from '../state/store.js'
import { Download } from './download.js'
import { Log } from './log.js'
import { Part } from './part.js'

const REFRESH_MS = 1000

/** The log file of any run, whoever started it. */
export function StoredLog({ runId, isLive }: { runId: string; isLive?: boolean }): VNode {
  const store = useStore()
  const now = useClock(isLive ? REFRESH_MS : null)
  const { value: output, problem } = useAnswer(
    () => store.call('logs', { runId }),
    [runId, isLive, now],
  )
  if (!output || output.head + output.tail === '') {
    return (
      <Part title="Log">
        <p class="muted">{problem ?? (output ? 'It printed nothing.' : 'Loading…')}</p>
      </Part>
    )
  }
  return (
    <Part title="Log" aside={<Download source={{ runId, kind: 'log' }}>Download the log</Download>}>
      <Log output={output} isLive={isLive} whereIsTheRest="Download the log for all of it." />
    </Part>
  )
}
