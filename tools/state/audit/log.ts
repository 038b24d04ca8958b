import { closeSync } from 'node:fs'
import { tableOf, type Table } from './index/table.js'
import { currentParts, SEGMENT_BYTES, type IndexOptions } from './index/update.js'
import { lineAt } from './lines.js'
import { openLog, parseRecord } from './read.js'
import type { AuditRecord } from './record.js'

export type { IndexOptions }

/** A scan of one run for each 32 KB of a segment costs a fraction of opening the index. */
const BYTES_A_SCANNED_RUN = 32 * 1024

/** The audit log, for the questions of one command or request. */
export interface AuditLog {
  root: string
  /** How many of the newest runs are worth reading before turning to the index. */
  runsToScan: number
  /** The index, which the first call brings up to date. */
  table(): Table
  recordAt(offset: number): AuditRecord | undefined
  close(): void
}

export function openAuditLog(root: string, options: IndexOptions = {}): AuditLog {
  // The file stays open, so that offsets hold even if the log is moved away meanwhile.
  const file = openLog(root)
  let table: Table | undefined
  const recordAt = (offset: number): AuditRecord | undefined =>
    file === undefined ? undefined : parseRecord(lineAt(file, offset))
  return {
    root,
    runsToScan: (options.segmentBytes ?? SEGMENT_BYTES) / BYTES_A_SCANNED_RUN,
    table: () =>
      (table ??= tableOf(file === undefined ? [] : currentParts(root, file, options), recordAt)),
    recordAt,
    close() {
      if (file !== undefined) closeSync(file)
    },
  }
}

export function withAuditLog<Value>(
  root: string,
  read: (log: AuditLog) => Value,
  options?: IndexOptions,
): Value {
  const log = openAuditLog(root, options)
  try {
    return read(log)
  } finally {
    log.close()
  }
}
