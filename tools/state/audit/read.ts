import { closeSync, openSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { codeOf, messageOf } from '../../base/errors.js'
import { isRecord } from '../../base/json.js'
import { Failure } from '../../define/failure.js'
import { linesBackwards, linesForwards } from './lines.js'
import { AUDIT_FILE, type AuditRecord } from './record.js'

const IDENTIFYING_FIELDS = ['time', 'event', 'runId', 'actionId']

/** Reads from the end of the file, so the first records cost the same in a log of any size. */
export function recordsNewestFirst(root: string): Generator<AuditRecord> {
  return records(root, linesBackwards)
}

export function recordsOldestFirst(root: string): Generator<AuditRecord> {
  return records(root, linesForwards)
}

function* records(root: string, linesOf: typeof linesForwards): Generator<AuditRecord> {
  const file = openLog(root)
  if (file === undefined) return
  try {
    for (const line of linesOf(file)) {
      const record = parseRecord(line)
      if (record) yield record
    }
  } finally {
    closeSync(file)
  }
}

/** Undefined if there is no log yet. */
export function openLog(root: string): number | undefined {
  const path = join(root, AUDIT_FILE)
  try {
    if (!statSync(path).isFile()) throw new Error('it is not a regular file')
    return openSync(path, 'r')
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return undefined
    throw new Failure(
      'UNAVAILABLE',
      `The audit log ${AUDIT_FILE} cannot be read (${messageOf(error)}). ` +
        'It must be a file, and only the user who wrote it may read it.',
    )
  }
}

/** Undefined for a damaged line. Fields that a later version added are kept. */
export function parseRecord(line: string): AuditRecord | undefined {
  try {
    const value: unknown = JSON.parse(line.trim())
    const isWhole =
      isRecord(value) && IDENTIFYING_FIELDS.every((name) => typeof value[name] === 'string')
    return isWhole ? (value as unknown as AuditRecord) : undefined
  } catch {
    return undefined
  }
}

/** Oldest first. It reads back only to the start of the trace's first run. */
export function recordsOfTrace(root: string, traceId: string): AuditRecord[] {
  const records: AuditRecord[] = []
  for (const record of recordsNewestFirst(root)) {
    if (record.traceId === traceId) records.push(record)
    if (record.runId === traceId && record.event !== 'end') break
  }
  return records.reverse()
}
