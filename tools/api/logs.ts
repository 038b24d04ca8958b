import { quote } from '../base/text.js'
import { Failure } from '../define/failure.js'
import { withDescendants } from '../state/audit/pair.js'
import { recentRuns, type RecordedRun, type RunFilter } from '../state/audit/runs.js'
import { KEPT } from '../state/prune.js'
import { existingLog, hasTerminalColours } from '../state/run-log.js'

export { existingLog, hasTerminalColours }

/** The runs of one conversation. */
export type HistoryScope = Pick<RunFilter, 'sessionId' | 'since'>

const HOW_LONG = `logs are kept for ${KEPT.days} days, ${KEPT.gigabytes} GB in all`

/** The path of a recorded run's log. Throws with the reason why it has none. */
export function logOfRecordedRun(root: string, run: RecordedRun): string {
  const path = existingLog(root, run.runId)
  if (path) return path
  throw new Failure(
    'UNAVAILABLE',
    `The run ${quote(run.runId)} has no log: ${whyNoLog(run)}. ".ops/ops audit <runId>" shows its record.`,
  )
}

/** The path of a run's log. With a scope, a run outside it is `DENIED`. */
export function logWithin(root: string, runId: string, scope?: HistoryScope): string {
  const runs = scope && recentRuns(root, { ...scope, limit: Infinity }).flatMap(withDescendants)
  if (runs && !runs.some((run) => run.runId === runId)) {
    const message = `That is no run of this conversation. See ".ops/ops logs ${runId}".`
    throw new Failure('DENIED', message)
  }
  const path = existingLog(root, runId)
  if (path) return path
  throw new Failure(
    'UNAVAILABLE',
    `This run has no log: it never started, it was interactive, or the log was pruned (${HOW_LONG}).`,
  )
}

function whyNoLog({ status, errorCode, remote }: RecordedRun): string {
  if (status === 'refused') return `it was refused (${errorCode}), so it never started`
  if (remote) return `it ran on GitHub${remote.url ? `, at ${remote.url}` : ''}`
  return `it was pruned (${HOW_LONG}), or none was kept, as for an interactive action`
}
