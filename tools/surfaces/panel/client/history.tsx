import type { VNode } from 'preact'
import { useMemo, useState } from 'preact/hooks'
import { DurationChart } from './duration-chart.js'
import { HistoryRow } from './history-row.js'
import { useAnswer, useClock } from './hooks.js'
import { useSelected, useStore } from './store.js'

const PAGE = 50
/** The history is polled, because other callers write to the audit log without telling the host. */
const REFRESH_MS = 3000

export function History(): VNode {
  const store = useStore()
  const actionId = useSelected((state) => state.historyOf)
  const catalog = useSelected((state) => state.catalog)
  const [limit, setLimit] = useState(PAGE)
  const now = useClock(REFRESH_MS)
  const { value: entries, problem } = useAnswer(
    () => store.call('history', { actionId: actionId || undefined, limit }),
    [actionId, limit, now],
  )
  const buttons = useMemo(() => {
    const all = catalog?.groups.flatMap((group) => group.buttons) ?? []
    return new Map(all.map((button) => [button.id, button]))
  }, [catalog])

  return (
    <div class="history">
      <div class="spread">
        <h2>Recent runs</h2>
        <select
          aria-label="Action"
          value={actionId}
          onChange={(event) => store.update({ historyOf: event.currentTarget.value })}
        >
          <option value="">All actions</option>
          {[...buttons.values()].map(({ id, label }) => (
            <option value={id}>{label}</option>
          ))}
        </select>
      </div>
      {problem && <p class="problem">{problem}</p>}
      {entries?.length === 0 && <p class="empty">Nothing has run yet.</p>}
      {entries && entries.length > 0 && (
        <>
          <DurationChart entries={entries} />
          <ul class="card">
            {entries.map((entry) => (
              <HistoryRow key={entry.runId} entry={entry} buttons={buttons} now={now} />
            ))}
          </ul>
        </>
      )}
      {entries?.length === limit && (
        <button type="button" class="link" onClick={() => setLimit(limit + PAGE)}>
          Show older runs
        </button>
      )}
    </div>
  )
}
