import {
  matchingIds,
  openAuditLog,
  PAGE_SIZE,
  recentRunsIn,
  recordsOfRuns,
  recordsOldestFirst,
  trailOf,
  withDescendants,
  type AuditLog,
  type AuditRecord,
  type RunFilter,
} from '../../../api/history.js'
import { idOfName } from '../../../api/id-of-name.js'
import { visible } from '../../../base/visible.js'
import { openStore } from '../open-store.js'
import { complain, print } from '../output.js'
import { UsageError } from '../usage-error.js'
import { printStream } from './audit/print-stream.js'
import { readFilter, type FilterFlags } from './audit/read-filter.js'
import { requireRun } from './audit/require-run.js'
import { runDetails, runTable, type ShownRun } from './audit/run-table.js'
import { showIndexing } from './audit/show-indexing.js'

const CHUNK_LENGTH = 64 * 1024

interface Options extends FilterFlags {
  runId?: string
  run?: string
  remote?: boolean
  json: boolean
}

export async function audit(options: Options): Promise<number> {
  const filter = readFilter(options)
  const { root } = openStore()
  filter.actionId &&= idOfName(root, filter.actionId)
  const log = openAuditLog(root, { onProgress: showIndexing })
  try {
    await printAudit(log, filter, options)
  } finally {
    log.close()
  }
  return 0
}

async function printAudit(log: AuditLog, filter: RunFilter, options: Options): Promise<void> {
  const isFiltered = Object.keys(filter).length > 0
  const typed = options.runId ?? options.run
  const remote = options.remote ? await import('./audit/with-remote.js') : undefined

  if (typed !== undefined) {
    if (isFiltered || (options.run ?? typed) !== typed) {
      throw new UsageError('Give either one run or filters: a run is always shown whole.')
    }
    const { text, records } = (await remote?.remoteRun(log, typed)) ?? localRun(log, typed)
    if (options.json) await printStream(jsonArray(records))
    else print(text)
  } else if (options.json) {
    const records = await (remote?.recordsWithRemote ?? localRecords)(log, filter)
    await printStream(jsonArray(records))
  } else {
    const { limit = PAGE_SIZE } = filter
    const runs = await (remote?.runsWithRemote ?? recentRunsIn)(log, {
      ...filter,
      limit: limit + 1,
    })
    const ifEmpty = isFiltered ? 'No run matches.' : 'Nothing has run in this checkout yet.'
    print(runs.length > 0 ? runTable(runs.slice(0, limit)) : ifEmpty)
    if (runs.length > limit) complain('There are older runs. A larger --limit shows them.')
  }
}

function localRun(log: AuditLog, typed: string): ShownRun {
  const run = requireRun(log, typed)
  // Each call of a request stands for all of them. The one that answered it has the most to tell.
  const trail =
    run.requestId && !run.parentRunId ? trailOf(log.root, { ...run, id: run.requestId }) : []
  const runs = trail.length > 0 ? trail : [run]
  const told = runs.find(({ shownHash, deniedBy }) => shownHash ?? deniedBy) ?? run
  const ids = new Set(runs.flatMap(withDescendants).map(({ runId }) => runId))
  return {
    text: `${runTable(runs)}\n\n${runDetails(told, runs[0])}`,
    records: recordsOfRuns(log, ids),
  }
}

function localRecords(log: AuditLog, filter: RunFilter): Iterable<AuditRecord> {
  if (Object.keys(filter).length === 0) return recordsOldestFirst(log.root)
  return recordsOfRuns(log, matchingIds(log, filter))
}

/** One record a line. */
function* jsonArray(records: Iterable<AuditRecord>): Generator<string> {
  let chunk = '['
  let isEmpty = true
  for (const record of records) {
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
