import { compareText } from '../base/text.js'
import type { Action } from '../catalog/action.js'
import type { Label, Outcome } from '../state/audit/index/segment.js'
import { visitRuns } from '../state/audit/index/table.js'
import { withAuditLog, type IndexOptions } from '../state/audit/log.js'
import { adviceFor, RECENT_RUNS, type Advice, type FinishedRun } from './advice.js'

type Counts = Record<Outcome, number>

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
export function actionStats(root: string, actions: readonly Action[], options?: IndexOptions): ActionStats[] {
  const tallies = new Map(actions.map(({ id }) => [id, emptyTally()]))
  const visitorOf = (label: Label): ((durationMs: number) => void) => {
    const tally = tallies.get(label.actionId) ?? emptyTally()
    tallies.set(label.actionId, tally)
    return (durationMs) => add(tally, label, durationMs)
  }
  withAuditLog(root, (log) => visitRuns(log.table(), visitorOf), options)
  const actionOf = new Map(actions.map((action) => [action.id, action]))
  return [...tallies]
    .map(([id, tally]) => summarise(id, tally, actionOf.get(id)))
    .sort((a, b) => b.runs - a.runs || compareText(a.actionId, b.actionId))
}

function emptyTally(): Tally {
  const counts = { succeeded: 0, failed: 0, cancelled: 0, refused: 0, unfinished: 0 }
  return { counts, durations: [], recent: [] }
}

function add({ counts, durations, recent }: Tally, label: Label, durationMs: number): void {
  const { outcome, caller } = label
  counts[outcome]++
  // Ctrl-C is how a watcher or a server ends, so a cancelled run says nothing of health or speed.
  if (outcome !== 'succeeded' && outcome !== 'failed') return
  const isTimed = !Number.isNaN(durationMs)
  if (isTimed) durations.push(durationMs)
  if (recent.length === RECENT_RUNS) return
  recent.push({ ok: outcome === 'succeeded', caller, durationMs: isTimed ? durationMs : null })
}

function summarise(actionId: string, tally: Tally, action?: Action): ActionStats {
  const { counts, durations, recent } = tally
  const runs = Object.values(counts).reduce((sum, count) => sum + count)
  const finished = counts.succeeded + counts.failed
  const sorted = new Float64Array(durations).sort()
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
