import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import { useAnswer, useClock } from '../base/hooks.js'
import { AUDIT_REFRESH_MS } from '../state/follow.js'
import { useSelected, useStore } from '../state/store.js'
import { DurationChart } from './duration-chart.js'
import { HistoryFilters, type Filter } from './history-filters.js'
import { HistoryRow } from './history-row.js'

const PAGE = 50

export function History(): VNode {
  const actionId = useSelected((state) => state.historyOf) || undefined
  const [filter, setFilter] = useState<Filter>({})
  const query = { ...filter, actionId }
  return (
    <div class="history">
      <h2>Recent runs</h2>
      <HistoryFilters filter={filter} onChange={setFilter} />
      {/* Other filters start again at the first page, and never show the rows of the last ones. */}
      <Pages key={JSON.stringify(query)} query={query} />
    </div>
  )
}

function Pages({ query }: { query: Filter & { actionId?: string } }): VNode {
  const store = useStore()
  const [cursors, setCursors] = useState<string[]>([])
  const cursor = cursors.at(-1)
  const now = useClock(AUDIT_REFRESH_MS)
  const { value: page, problem } = useAnswer(
    async () => ({
      cursor,
      ...(await store.call('historyPage', { ...query, limit: PAGE, cursor })),
    }),
    [cursor, now],
  )
  const isFiltered = Object.values(query).some((value) => value !== undefined)
  const entries = page?.entries ?? []
  const next = page?.cursor === cursor ? page?.next : null
  return (
    <>
      {problem && <p class="problem">{problem}</p>}
      {!problem && entries.length === 0 && (
        <p class="empty">
          {!page
            ? 'Reading the audit log…'
            : isFiltered
              ? 'No run matches.'
              : 'Nothing has run yet.'}
        </p>
      )}
      {entries.length > 0 && (
        <>
          <DurationChart entries={entries} actionId={query.actionId} />
          <ul class="card">
            {entries.map((entry) => (
              <HistoryRow key={entry.runId} entry={entry} />
            ))}
          </ul>
        </>
      )}
      {(cursor ?? next) && (
        <div class="spread">
          <button
            type="button"
            class="button"
            disabled={!cursor}
            onClick={() => setCursors(cursors.slice(0, -1))}
          >
            Newer runs
          </button>
          <p class="hint">Page {cursors.length + 1}</p>
          <button
            type="button"
            class="button"
            disabled={!next}
            onClick={() => setCursors([...cursors, next!])}
          >
            Older runs
          </button>
        </div>
      )}
    </>
  )
}
