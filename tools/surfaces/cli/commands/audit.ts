import {
  matches,
  PAGE_SIZE,
  recentRuns,
  recordsOldestFirst,
  runsNewestFirst,
  withDescendants,
  type RunFilter,
} from '../../../api/history.js'
import { visible } from '../../../base/visible.js'
import { openStore } from '../open-store.js'
import { complain, print } from '../output.js'
import { UsageError } from '../usage-error.js'
import { printStream } from './audit/print-stream.js'
import { readFilter, type FilterFlags } from './audit/read-filter.js'
import { requireRun } from './audit/require-run.js'
import { runDetails, runTable } from './audit/run-table.js'

const CHUNK_LENGTH = 64 * 1024

interface Options extends FilterFlags {
  runId?: string
  run?: string
  json: boolean
}

export async function audit(options: Options): Promise<number> {
  const filter = readFilter(options)
  const isFiltered = Object.keys(filter).length > 0
  const typed = options.runId ?? options.run
  const { root } = openStore()

  if (typed !== undefined) {
    if (isFiltered || (options.run ?? typed) !== typed) {
      throw new UsageError('Give either one run or filters: a run is always shown whole.')
    }
    const run = requireRun(root, typed)
    const ids = new Set(withDescendants(run).map(({ runId }) => runId))
    if (options.json) await printStream(jsonArray(root, ids))
    else print(`${runTable([run])}\n\n${runDetails(run)}`)
  } else if (options.json) {
    await printStream(jsonArray(root, isFiltered ? matchingIds(root, filter) : undefined))
  } else {
    printPage(
      root,
      filter,
      isFiltered ? 'No run matches.' : 'Nothing has run in this checkout yet.',
    )
  }
  return 0
}

function printPage(root: string, filter: RunFilter, ifEmpty: string): void {
  const { limit = PAGE_SIZE } = filter
  const runs = recentRuns(root, { ...filter, limit: limit + 1 })
  print(runs.length > 0 ? runTable(runs.slice(0, limit)) : ifEmpty)
  if (runs.length > limit) complain('There are older runs. A larger --limit shows them.')
}

function matchingIds(root: string, filter: RunFilter): Set<string> {
  const runs = filter.limit
    ? recentRuns(root, filter).flatMap(withDescendants)
    : runsNewestFirst(root)
  const ids = new Set<string>()
  for (const run of runs) if (matches(run, filter)) ids.add(run.runId)
  return ids
}

/** The records of these runs, or of all, one a line. */
function* jsonArray(root: string, runIds?: Set<string>): Generator<string> {
  let chunk = '['
  let isEmpty = true
  for (const record of recordsOldestFirst(root)) {
    if (runIds && !runIds.has(record.runId)) continue
    // JSON leaves these raw, though a terminal or a line reader may obey them.
    const line = JSON.stringify(record).replace(/[\x7f-\x9f\u2028\u2029]/g, visible)
    chunk += `${isEmpty ? '' : ','}\n${line}`
    isEmpty = false
    if (chunk.length < CHUNK_LENGTH) continue
    yield chunk
    chunk = ''
  }
  yield `${chunk}${isEmpty ? '' : '\n'}]\n`
}
