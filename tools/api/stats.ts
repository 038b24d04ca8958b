import { selectRank } from '../base/select-rank.js'
import { compareText } from '../base/text.js'
import type { Action } from '../catalog/action.js'
import { emptyTally, tallyByAction, type Tally } from '../state/audit/index/tally.js'
import { withAuditLog, type AuditLog, type IndexOptions } from '../state/audit/log.js'
import { adviceFor, RECENT_RUNS, type Advice } from './advice.js'

type Counts = Tally['counts']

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

/** One entry for each action in the log or among `actions`, the most used first. */
export function actionStats(
  root: string,
  actions: readonly Action[],
  options?: IndexOptions,
): ActionStats[] {
  const tallies = withAuditLog(root, (log) => tallyByAction(log.table(), RECENT_RUNS), options)
  for (const { id } of actions) if (!tallies.has(id)) tallies.set(id, emptyTally())
  const actionOf = new Map(actions.map((action) => [action.id, action]))
  return [...tallies]
    .map(([id, tally]) => summarise(id, tally, actionOf.get(id)))
    .sort((a, b) => b.runs - a.runs || compareText(a.actionId, b.actionId))
}

export type Figures = Pick<ActionStats, 'succeeded' | 'failed' | 'medianMs' | 'p95Ms'>

/** As in `actionStats`, for one action or for all together. */
export function figuresOf(log: AuditLog, actionId?: string): Figures {
  const tallies = [...tallyByAction(log.table(), 0)]
    .filter(([id]) => actionId === undefined || id === actionId)
    .map(([, tally]) => tally)
  const sum = (of: (tally: Tally) => number): number =>
    tallies.reduce((total, tally) => total + of(tally), 0)
  const durations = new Float64Array(sum((tally) => tally.durations.length))
  let filled = 0
  for (const tally of tallies) {
    durations.set(tally.durations, filled)
    filled += tally.durations.length
  }
  return {
    succeeded: sum(({ counts }) => counts.succeeded),
    failed: sum(({ counts }) => counts.failed),
    ...timesOf(durations),
  }
}

function summarise(actionId: string, tally: Tally, action?: Action): ActionStats {
  const { counts, durations, recent } = tally
  const runs = Object.values(counts).reduce((sum, count) => sum + count)
  const finished = counts.succeeded + counts.failed
  return {
    actionId,
    runs,
    ...counts,
    failureRate: finished === 0 ? null : counts.failed / finished,
    ...timesOf(durations),
    advice: action ? adviceFor({ action, runs, recent }) : [],
  }
}

function timesOf(durations: Float64Array): Pick<ActionStats, 'medianMs' | 'p95Ms'> {
  return {
    medianMs: median(durations),
    p95Ms: selectRank(durations, Math.ceil((durations.length * 95) / 100) - 1) ?? null,
  }
}

function median(values: Float64Array): number | null {
  const middle = Math.floor((values.length - 1) / 2)
  const lower = selectRank(values, middle)
  const upper = values.length % 2 === 1 ? lower : selectRank(values.subarray(middle + 1), 0)
  return lower === undefined || upper === undefined ? null : (lower + upper) / 2
}
