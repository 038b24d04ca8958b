// Turns rows into runs, by reading their records from the log and joining them as a scan would.
import type { AuditLog } from '../log.js'
import { joinRecords, type RecordedRun } from '../pair.js'
import type { AuditRecord } from '../record.js'
import { HashSet, NO_ID } from './id-hash.js'
import { NO_END } from './segment.js'
import { offsetOf, rowsWith, type Row } from './table.js'
import type { Part } from './update.js'

/** Each batch costs some passes over the table, so batches grow while the caller wants more. */
const BATCH = { first: 32, growth: 8, most: 8192 }

export interface FetchedRun {
  row: Row
  run: RecordedRun
  /** Nearest first. Unlike the run, they may lack some of their children. */
  ancestors: RecordedRun[]
}

export function* fetchRuns(log: AuditLog, rows: Iterable<Row>): Generator<FetchedRun> {
  let batch: Row[] = []
  let size = BATCH.first
  for (const row of rows) {
    if (batch.push(row) < size) continue
    yield* fetchBatch(log, batch)
    batch = []
    size = Math.min(size * BATCH.growth, BATCH.most)
  }
  yield* fetchBatch(log, batch)
}

/** Where the records with these ids are, oldest first. */
export function offsetsOf(parts: Part[], ...idSets: HashSet[]): Float64Array {
  const offsets: number[] = []
  for (const ids of idSets) {
    for (const row of rowsWith(parts, 'id', ids)) {
      const endAt = row.part.endAt[row.number] ?? NO_END
      offsets.push(offsetOf(row))
      if (endAt !== NO_END) offsets.push(row.part.from + endAt)
    }
  }
  return new Float64Array(offsets).sort().filter((offset, at, all) => offset !== all[at - 1])
}

function* fetchBatch(log: AuditLog, rows: Row[]): Generator<FetchedRun> {
  const { parts } = log.table()
  const ids = rows.map(({ part, number }) => part.id[number] ?? NO_ID)
  const upwards = follow(parts, ids, 'id', 'parent')
  const downwards = follow(parts, ids, 'parent', 'id')
  const records = new Map<AuditRecord, number>()
  for (const offset of offsetsOf(parts, upwards, downwards).reverse()) {
    const record = log.recordAt(offset)
    if (record) records.set(record, offset)
  }

  const runAt = new Map<number | undefined, RecordedRun>()
  const parentOf = new Map<RecordedRun, RecordedRun>()
  for (const { run, first } of joinRecords(log.root, records.keys())) {
    runAt.set(records.get(first), run)
    for (const child of run.children) parentOf.set(child, run)
  }
  for (const row of rows) {
    const run = runAt.get(offsetOf(row))
    if (!run) continue
    const ancestors: RecordedRun[] = []
    for (let next = parentOf.get(run); next; next = parentOf.get(next)) ancestors.push(next)
    yield { row, run, ancestors }
  }
}

/** `ids`, and all that they lead to where a row leads from its column `from` to its column `to`. */
function follow(parts: Part[], ids: number[], from: 'id' | 'parent', to: 'id' | 'parent'): HashSet {
  const reached = new HashSet(ids)
  for (let sizeBefore = 0; reached.size > sizeBefore;) {
    sizeBefore = reached.size
    for (const { part, number } of rowsWith(parts, from, reached)) {
      reached.add(part[to][number] ?? NO_ID)
    }
  }
  return reached
}
