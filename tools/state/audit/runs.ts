import { quote } from '../../base/text.js'
import { Failure } from '../../define/failure.js'
import { fitsTyped, matches, type RunFilter } from './filter.js'
import { rowsMatching, rowsNamed } from './index/candidates.js'
import { fetchRuns, offsetsOf } from './index/fetch.js'
import { hashOfId, HashSet } from './index/id-hash.js'
import { offsetOf, rowsWith, type Row } from './index/table.js'
import { withAuditLog, type AuditLog } from './log.js'
import { newestPage } from './newest-page.js'
import { runsNewestFirst, withDescendants, type RecordedRun } from './pair.js'
import type { AuditRecord } from './record.js'

export type { RunFilter } from './filter.js'
export type { RecordedRun, RunStatus } from './pair.js'

export const PAGE_SIZE = 20

export interface RunPage {
  runs: RecordedRun[]
  /** The cursor for the next page, or null on the last. Runs that start later do not move it. */
  next: string | null
}

export function recentRuns(root: string, filter: RunFilter = {}): RecordedRun[] {
  return withAuditLog(root, (log) => recentRunsIn(log, filter))
}

/** The newest runs that match, newest first. One whose ancestor matches too appears only under it. */
export function recentRunsIn(log: AuditLog, filter: RunFilter): RecordedRun[] {
  return newestPage(log, filter, filter.limit ?? PAGE_SIZE) ?? pageOfRuns(log, filter).runs
}

/** As `recentRunsIn`, from a cursor on. Throws `INVALID_INPUT` if the cursor is not of this log. */
export function pageOfRuns(log: AuditLog, filter: RunFilter, cursor?: string): RunPage {
  const { limit = PAGE_SIZE } = filter
  const after = cursor === undefined ? undefined : rowOfCursor(log, cursor)
  const runs: RecordedRun[] = []
  let next: string | null = null
  for (const { row, run, ancestors } of fetchRuns(log, rowsMatching(log.table(), filter, after))) {
    if (!matches(run, filter) || ancestors.some((ancestor) => matches(ancestor, filter))) continue
    if (runs.length >= limit) return { runs, next }
    runs.push(run)
    next = cursorOf(row)
  }
  return { runs, next: null }
}

/** Of every run that matches, nested or not. With a limit, of those on that page. */
export function matchingIds(log: AuditLog, filter: RunFilter): Set<string> {
  const runs = filter.limit
    ? recentRunsIn(log, filter).flatMap(withDescendants)
    : runsOf(log, rowsMatching(log.table(), filter))
  const ids = new Set<string>()
  for (const run of runs) if (matches(run, filter)) ids.add(run.runId)
  return ids
}

/** Oldest first. */
export function* recordsOfRuns(log: AuditLog, runIds: Set<string>): Generator<AuditRecord> {
  for (const offset of offsetsOf(log.table().parts, new HashSet([...runIds].map(hashOfId)))) {
    const record = log.recordAt(offset)
    if (record && runIds.has(record.runId)) yield record
  }
}

export function findRun(root: string, typed: string): RecordedRun | undefined {
  return withAuditLog(root, (log) => findRunIn(log, typed))
}

/**
 * One run with its children. `typed` is its id, the start of that id or of its random part, the id
 * of its run on GitHub, or `last`. Throws `INVALID_INPUT` if that fits several runs.
 */
export function findRunIn(log: AuditLog, typed: string): RecordedRun | undefined {
  if (typed === 'last') return recentRunsIn(log, { limit: 1 })[0]
  if (typed === '') return undefined
  let scanned = 0
  function* newest(): Generator<RecordedRun> {
    for (const run of runsNewestFirst(log.root)) {
      if (++scanned > log.runsToScan) return
      yield run
    }
  }
  const found = pickRun(newest(), typed)
  return scanned <= log.runsToScan
    ? found
    : pickRun(runsOf(log, rowsNamed(log.table(), typed)), typed)
}

function pickRun(newestFirst: Iterable<RecordedRun>, typed: string): RecordedRun | undefined {
  let found: RecordedRun | undefined
  for (const run of newestFirst) {
    const { runId } = run
    if (runId === typed || run.remote?.runId === typed) return run
    if (!fitsTyped(runId, typed)) continue
    if (found) {
      const examples = `${quote(found.runId)} and ${quote(runId)}`
      throw new Failure(
        'INVALID_INPUT',
        `${quote(typed)} fits several runs, such as ${examples}. Give more of the id.`,
      )
    }
    found = run
  }
  return found
}

function* runsOf(log: AuditLog, rows: Iterable<Row>): Generator<RecordedRun> {
  for (const { run } of fetchRuns(log, rows)) yield run
}

/** The hash of the run's id tells this log from one that has taken its place. */
function cursorOf(row: Row): string {
  return `${row.part.id[row.number]}-${offsetOf(row)}`
}

function rowOfCursor(log: AuditLog, cursor: string): Row {
  const ids = new HashSet([Number.parseInt(cursor)])
  for (const row of rowsWith(log.table().parts, 'id', ids)) if (cursorOf(row) === cursor) return row
  throw new Failure(
    'INVALID_INPUT',
    `The cursor ${quote(cursor)} is no place in the audit log, which may have been archived since. ` +
      'Start again from the first page.',
  )
}
