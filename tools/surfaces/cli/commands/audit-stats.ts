import { availableActions } from '../../../api/availability.js'
import { actionStats, type ActionStats } from '../../../api/stats.js'
import { loadCatalog } from '../../../catalog/load-catalog.js'
import { openStore } from '../open-store.js'
import { duration, oneLine, paint, print, printJson } from '../output.js'
import { cell, table } from '../table.js'
import { showIndexing } from './audit/show-indexing.js'

const COUNTS = ['runs', 'succeeded', 'failed', 'cancelled', 'refused', 'unfinished'] as const
const HEADINGS = ['action', ...COUNTS, 'failure rate', 'median', 'p95']

export async function auditStats({ json }: { json: boolean }): Promise<number> {
  const store = openStore()
  const { actions } = await loadCatalog(store)
  const available = await availableActions(store.root, actions)
  const stats = actionStats(store.root, available, { onProgress: showIndexing })
  const used = stats.filter(({ runs }) => runs > 0)

  if (json) printJson(stats)
  else if (used.length === 0) print('Nothing has run in this checkout yet.')
  else {
    const headings = HEADINGS.map((heading) => heading.toUpperCase())
    print(table(headings, used.map(toRow)))
    const advice = stats.flatMap(({ actionId, advice }) =>
      advice.map(({ message }) => `  ${cell(actionId)}: ${oneLine(message)}`),
    )
    if (advice.length > 0) print(`\n${paint('bold', 'Advice')}\n${advice.join('\n')}`)
  }
  return 0
}

function toRow(stats: ActionStats): string[] {
  const { actionId, failureRate, medianMs, p95Ms } = stats
  return [
    cell(actionId),
    ...COUNTS.map((name) => String(stats[name])),
    failureRate === null ? '-' : `${(failureRate * 100).toFixed(1)}%`,
    duration(medianMs),
    duration(p95Ms),
  ]
}
