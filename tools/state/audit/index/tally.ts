// Counts and times for each action, from the table alone. The loops run once for every run of the
// log, so each is a small function over typed arrays, and no object that they read is made by
// a spread, whose changing shapes make V8 drop its fast code.
import type { RecordedRun } from '../pair.js'
import { RUN, type Label, type Outcome } from './segment.js'
import { labelOf, type Table } from './table.js'
import type { Part } from './update.js'

export type FinishedRun = Pick<RecordedRun, 'ok' | 'caller' | 'durationMs'>

export interface Tally {
  counts: Record<Outcome, number>
  /** Of the runs that succeeded or failed, in no order. */
  durations: Float64Array
  /** The newest of those runs, newest first. */
  recent: FinishedRun[]
}

interface Filling extends Tally {
  filled: number
  recentWanted: number
}

export function emptyTally(): Tally {
  const counts = { succeeded: 0, failed: 0, cancelled: 0, refused: 0, unfinished: 0 }
  return { counts, durations: new Float64Array(), recent: [] }
}

export function tallyByAction({ parts, orphans }: Table, recentWanted: number): Map<string, Tally> {
  const tallies = new Map<string, Filling>()
  const count = ({ actionId, outcome }: Label, runs: number): void => {
    const tally = tallies.get(actionId) ?? Object.assign(emptyTally(), { filled: 0, recentWanted })
    tallies.set(actionId, tally)
    tally.counts[outcome] += runs
  }
  for (const part of parts) {
    const runs = runsByLabel(part)
    part.labels.forEach((label, position) => {
      if (runs[position]) count(label, runs[position])
    })
  }
  for (const row of orphans) count(labelOf(row), 1)

  for (const tally of tallies.values()) {
    tally.durations = new Float64Array(tally.counts.succeeded + tally.counts.failed)
  }
  // Ctrl-C is how a watcher or a server ends, so a cancelled run says nothing of health or speed.
  const tallyOf = ({ actionId, outcome }: Label): Filling | undefined =>
    outcome === 'succeeded' || outcome === 'failed' ? tallies.get(actionId) : undefined
  for (const part of parts.toReversed()) addRuns(part, part.labels.map(tallyOf))
  for (const row of orphans) {
    const tally = tallyOf(labelOf(row))
    if (tally) addRun(tally, row.part, row.number)
  }
  for (const tally of tallies.values()) tally.durations = tally.durations.subarray(0, tally.filled)
  return tallies
}

function runsByLabel({ kind, label, labels }: Part): Uint32Array {
  const runs = new Uint32Array(labels.length)
  for (let number = 0; number < kind.length; number++) {
    if (kind[number] === RUN) (runs[label[number] as number] as number)++
  }
  return runs
}

function addRuns(part: Part, tallyOfLabel: (Filling | undefined)[]): void {
  const { kind, label } = part
  for (let number = kind.length - 1; number >= 0; number--) {
    const tally = tallyOfLabel[label[number] as number]
    if (tally && kind[number] === RUN) addRun(tally, part, number)
  }
}

function addRun(tally: Filling, part: Part, number: number): void {
  const durationMs = part.durationMs[number] as number
  if (!Number.isNaN(durationMs)) tally.durations[tally.filled++] = durationMs
  if (tally.recent.length < tally.recentWanted) tally.recent.push(finishedRun(part, number))
}

function finishedRun(part: Part, number: number): FinishedRun {
  const { outcome, caller } = labelOf({ part, number })
  const durationMs = part.durationMs[number] as number
  return {
    ok: outcome === 'succeeded',
    caller,
    durationMs: Number.isNaN(durationMs) ? null : durationMs,
  }
}
