// The segments of a log as one table, in which each run is one row.
import type { AuditRecord } from '../record.js'
import { HashSet } from './id-hash.js'
import { LOOSE_END, NO_END, RUN, type Label } from './segment.js'
import type { Part } from './update.js'

export interface Row {
  part: Part
  number: number
}

export interface Table {
  /** Oldest first. */
  parts: Part[]
  /** Ends that have lost their start. They are listed after all other runs, in this order. */
  orphans: Row[]
  /** Runs whose end is in a later segment, each with that end. */
  lateEnds: { start: Row; end: Row }[]
}

/** Takes the parts over, and gives each run the outcome of an end in a later one. */
export function tableOf(
  parts: Part[],
  recordAt: (offset: number) => AuditRecord | undefined,
): Table {
  const looseIds = new HashSet()
  for (const { kind, id } of parts) {
    for (let at = kind.indexOf(LOOSE_END); at !== -1; at = kind.indexOf(LOOSE_END, at + 1)) {
      looseIds.add(id[at] ?? 0)
    }
  }

  // As in `joinRecords`, a run takes the first end that follows it, and further ends count for nothing.
  const openRuns = new Map<string, Row | 'ended'>()
  const orphans = new Map<string, Row>()
  const lateEnds: Table['lateEnds'] = []
  for (const row of rowsWith(parts, 'id', looseIds)) {
    const runId = recordAt(offsetOf(row))?.runId
    if (runId === undefined) continue
    const kind = row.part.kind[row.number]
    if (kind === RUN) openRuns.set(runId, row.part.endAt[row.number] === NO_END ? row : 'ended')
    if (kind !== LOOSE_END) continue
    const start = openRuns.get(runId)
    if (start === undefined) {
      // An orphan's oldest end speaks for it, and its newest gives it its place.
      const oldest = orphans.get(runId) ?? row
      orphans.delete(runId)
      orphans.set(runId, oldest)
    } else if (start !== 'ended') {
      takeOutcome(start, row)
      lateEnds.push({ start, end: row })
      openRuns.set(runId, 'ended')
    }
  }
  return { parts, orphans: [...orphans.values()].reverse(), lateEnds }
}

function takeOutcome({ part, number }: Row, end: Row): void {
  part.label[number] = part.labels.push(labelOf(end)) - 1
  part.session[number] = end.part.session[end.number] ?? 0
  part.durationMs[number] = end.part.durationMs[end.number] ?? NaN
}

export function labelOf({ part, number }: Row): Label {
  return part.labels[part.label[number] ?? 0] as Label
}

export function offsetOf({ part, number }: Row): number {
  return part.from + (part.firstAt[number] ?? 0)
}

/** Oldest first. Hashes that are added meanwhile count for the rows that are still to come. */
export function* rowsWith(parts: Part[], column: 'id' | 'parent', hashes: HashSet): Generator<Row> {
  if (hashes.size === 0) return
  for (const part of parts) {
    let number = -1
    while ((number = hashes.nextIn(part[column], number + 1)) !== -1) yield { part, number }
  }
}
