import { compareText } from '../base/text.js'
import type { Action } from '../catalog/action.js'
import { runsNewestFirst } from '../state/audit/pair.js'
import type { RecordedRun } from '../state/audit/pair.js'
import { adviceFor, RECENT_RUNS, type Advice, type FinishedRun } from './advice.js'

type Counts = Record<'succeeded' | 'failed' | 'cancelled' | 'refused' | 'unfinished', number>

export interface ActionStats extends Counts {
  actionId: string
  /** The sum of the counts. */
  runs: number
  /** From 0 to 1. Like the times, it covers the runs that succeeded or failed, and is null with none. */
  failureRate: number | null
  medianMs: number | null
  p95Ms: number | null
  advice: Advice[]
}

interface Tally {
  counts: Counts
  durations: number[]
  recent: FinishedRun[]
}

/** One entry for each action in the log or among `actions`, the most used first. */
export function actionStats(root: string, actions: readonly Action[]): ActionStats[] {
  const tallies = new Map(actions.map(({ id }) => [id, emptyTally()]))
  for (const run of runsNewestFirst(root)) {
    const tally = tallies.get(run.actionId) ?? emptyTally()
    tallies.set(run.actionId, tally)
    add(tally, run)
  }
  const actionOf = new Map(actions.map((action) => [action.id, action]))
  return [...tallies]
    .map(([id, tally]) => summarise(id, tally, actionOf.get(id)))
    .sort((a, b) => b.runs - a.runs || compareText(a.actionId, b.actionId))
}

function emptyTally(): Tally {
  const counts = { succeeded: 0, failed: 0, cancelled: 0, refused: 0, unfinished: 0 }
  return { counts, durations: [], recent: [] }
}

function add({ counts, durations, recent }: Tally, run: RecordedRun): void {
  const kind = kindOf(run)
  counts[kind]++
  if (kind !== 'succeeded' && kind !== 'failed') return
  const { ok, caller, durationMs } = run
  if (typeof durationMs === 'number') durations.push(durationMs)
  if (recent.length < RECENT_RUNS) recent.push({ ok, caller, durationMs })
}

function kindOf({ status, errorCode }: RecordedRun): keyof Counts {
  if (status === 'running' || status === 'never ended') return 'unfinished'
  // Ctrl-C is how a watcher or a server ends, and says nothing about its health or speed.
  return status === 'failed' && errorCode === 'CANCELLED' ? 'cancelled' : status
}

function summarise(actionId: string, tally: Tally, action?: Action): ActionStats {
  const { counts, durations, recent } = tally
  const runs = Object.values(counts).reduce((sum, count) => sum + count)
  const finished = counts.succeeded + counts.failed
  const sorted = Float64Array.from(durations).sort()
  return {
    actionId,
    runs,
    ...counts,
    failureRate: finished === 0 ? null : counts.failed / finished,
    medianMs: median(sorted),
    p95Ms: sorted[Math.ceil((sorted.length * 95) / 100) - 1] ?? null,
    advice: action ? adviceFor({ action, runs, recent }) : [],
  }
}

function median(sorted: Float64Array): number | null {
  const middle = (sorted.length - 1) / 2
  const [lower, upper] = [sorted[Math.floor(middle)], sorted[Math.ceil(middle)]]
  return lower === undefined || upper === undefined ? null : (lower + upper) / 2
}
