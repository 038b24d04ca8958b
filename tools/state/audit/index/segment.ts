// What the index keeps of one stretch of the log. It depends on that stretch's bytes alone.
import type { Caller } from '../../../define/caller.js'
import { parseRecord } from '../read.js'
import { NEWLINE, type AuditRecord } from '../record.js'
import { hashOfId } from './id-hash.js'

/** Whether an unfinished run is still going changes with no new record, so it is never stored. */
export type Outcome = 'succeeded' | 'failed' | 'cancelled' | 'refused' | 'unfinished'

/** What many rows have in common. */
export interface Label {
  actionId: string
  caller: Caller
  outcome: Outcome
}

/** A row is a run, an `end` that closes no run of its own segment, or a record that is neither. */
export const RUN = 0
export const LOOSE_END = 1
export const OTHER = 2

/** An `end` follows its `start`, so none is at offset 0. */
export const NO_END = 0

/** Each has one value for each row, in the order of the rows' first records. */
interface Columns {
  /** NaN where the record has none. */
  startedAt: Float64Array
  durationMs: Float64Array
  /** Offsets from the start of the segment. */
  firstAt: Uint32Array
  endAt: Uint32Array
  /** Hashes. */
  id: Uint32Array
  parent: Uint32Array
  session: Uint32Array
  /** A position in `labels`. */
  label: Uint32Array
  kind: Uint8Array
}

const ROW_BYTES = 2 * 8 + 6 * 4 + 1
/** The number of rows, padded so that the columns are aligned. */
const HEADER_BYTES = 8

export interface Segment extends Columns {
  labels: Label[]
}

/** A segment as it is stored. */
export interface Encoded {
  /** The header, the columns, then the JSON of the labels. */
  rows: Buffer
  /** The JSON of each row's `Names`, which only a search for an id needs. */
  names: Buffer
}

/** A run's id, with its id on GitHub if it has one. */
export type Names = string | [runId: string, remoteId: string]

interface Draft {
  first: AuditRecord
  last: AuditRecord
  firstAt: number
  endAt: number
}

export function encodeSegment(lines: Buffer): Encoded {
  const drafts = draftsOf(lines)
  const columns = Buffer.alloc(HEADER_BYTES + drafts.length * ROW_BYTES)
  columns.writeUInt32LE(drafts.length)
  const segment: Segment = { ...columnsOver(columns), labels: [] }
  const labelNumbers = new Map<string, number>()
  drafts.forEach(({ first, last, firstAt, endAt }, row) => {
    const label = { actionId: last.actionId, caller: last.caller, outcome: outcomeOf(last) }
    const key = JSON.stringify(label)
    const labelNumber = labelNumbers.get(key) ?? segment.labels.push(label) - 1
    labelNumbers.set(key, labelNumber)
    segment.kind[row] = kindOf(first)
    segment.label[row] = labelNumber
    segment.firstAt[row] = firstAt
    segment.endAt[row] = endAt
    segment.id[row] = hashOfId(first.runId)
    segment.parent[row] = hashOfId(first.parentRunId)
    segment.session[row] = hashOfId(last.sessionId)
    segment.startedAt[row] = Date.parse(first.time)
    segment.durationMs[row] = typeof last.durationMs === 'number' ? last.durationMs : NaN
  })
  return {
    rows: Buffer.concat([columns, Buffer.from(JSON.stringify(segment.labels))]),
    names: Buffer.from(JSON.stringify(drafts.map(({ last }) => namesOf(last)))),
  }
}

export function decodeSegment(rows: Buffer): Segment {
  const columns = columnsOver(rows)
  const labels = rows.toString('utf8', HEADER_BYTES + columns.kind.length * ROW_BYTES)
  return Object.assign(columns, { labels: JSON.parse(labels) as Label[] })
}

/** Views, since a copy of the columns would take as long as reading them. */
function columnsOver(bytes: Buffer): Columns {
  const count = bytes.readUInt32LE()
  let at = bytes.byteOffset + HEADER_BYTES
  const next = <Column extends ArrayBufferView>(
    View: new (buffer: ArrayBuffer, offset: number, length: number) => Column,
  ): Column => {
    const column = new View(bytes.buffer as ArrayBuffer, at, count)
    at += column.byteLength
    return column
  }
  return {
    startedAt: next(Float64Array),
    durationMs: next(Float64Array),
    firstAt: next(Uint32Array),
    endAt: next(Uint32Array),
    id: next(Uint32Array),
    parent: next(Uint32Array),
    session: next(Uint32Array),
    label: next(Uint32Array),
    kind: next(Uint8Array),
  }
}

function draftsOf(lines: Buffer): Draft[] {
  const drafts: Draft[] = []
  const open = new Map<string, Draft>()
  for (let at = 0, next; at < lines.length; at = next) {
    next = lines.indexOf(NEWLINE, at) + 1 || lines.length
    const record = parseRecord(lines.toString('utf8', at, next))
    if (!record) continue
    const closed = record.event === 'end' && open.get(record.runId)
    if (closed) {
      closed.last = record
      closed.endAt = at
      open.delete(record.runId)
    } else {
      const draft = { first: record, last: record, firstAt: at, endAt: NO_END }
      drafts.push(draft)
      if (kindOf(record) === RUN) open.set(record.runId, draft)
    }
  }
  return drafts
}

function kindOf({ event }: AuditRecord): number {
  if (event === 'start' || event === 'refused') return RUN
  return event === 'end' ? LOOSE_END : OTHER
}

function outcomeOf({ event, ok, errorCode }: AuditRecord): Outcome {
  if (event === 'start') return 'unfinished'
  if (event === 'refused') return 'refused'
  if (ok) return 'succeeded'
  return errorCode === 'CANCELLED' ? 'cancelled' : 'failed'
}

function namesOf({ runId, remote }: AuditRecord): Names {
  return typeof remote?.runId === 'string' ? [runId, remote.runId] : runId
}
