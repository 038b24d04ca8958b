import type { VNode } from 'preact'
import type { Figures, HistoryEntry } from '../../protocol.js'
import { count, formatDuration, formatTime } from '../base/format.js'
import { useAnswer } from '../base/hooks.js'
import { useStore } from '../state/store.js'

/** A bar for each run of the page that started and ended, oldest first, beside figures of all runs. */
export function DurationChart({
  entries,
  actionId,
}: {
  entries: HistoryEntry[]
  actionId?: string
}): VNode | null {
  const store = useStore()
  const runs = entries
    .filter(({ status, durationMs }) => status !== 'refused' && durationMs !== null)
    .reverse()
  const ended = runs.map(({ runId }) => runId).join()
  const { value: figures } = useAnswer(() => store.call('figures', { actionId }), [actionId, ended])
  if (runs.length === 0) return null
  const longest = Math.max(1, ...runs.map(({ durationMs }) => durationMs ?? 0))
  return (
    <div class="card chart">
      <dl>
        {Object.entries(figures ? inWords(figures) : {}).map(([name, figure]) => (
          <div>
            <dt class="caption">{name}</dt>
            <dd>{figure}</dd>
          </div>
        ))}
      </dl>
      <div
        class="bars"
        role="img"
        aria-label={`Durations of the last ${count(runs.length, 'run')}`}
      >
        {runs.map(({ runId, actionId, status, startedAt, durationMs }) => (
          <span
            key={runId}
            class={status === 'succeeded' ? undefined : 'failed'}
            title={`${actionId} ${status} in ${formatDuration(durationMs ?? 0)}, ${formatTime(startedAt)}`}
            style={{ height: `${((durationMs ?? 0) / longest) * 100}%` }}
          />
        ))}
      </div>
    </div>
  )
}

function inWords({ medianMs, p95Ms, succeeded, failed }: Figures): Record<string, string> {
  if (medianMs === null || p95Ms === null) return {}
  const [good, all] = [succeeded, succeeded + failed].map((runs) => runs.toLocaleString('en'))
  return {
    Median: formatDuration(medianMs),
    p95: formatDuration(p95Ms),
    'Succeeded, of all time': `${good} of ${all}`,
  }
}
