import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { quote } from '../base/text.js'
import { ID_PATTERN } from '../catalog/names.js'
import { Failure } from '../define/failure.js'
import { tellsOfNo } from '../policy/approval.js'
import type { AuditLog } from '../state/audit/log.js'
import { withDescendants } from '../state/audit/pair.js'
import {
  findRun,
  findRunIn,
  recentRuns,
  recentRunsIn,
  type RecordedRun,
  type RunFilter,
  type RunStatus,
} from '../state/audit/runs.js'
import { followLog } from '../state/follow-log.js'
import { KEPT } from '../state/prune.js'
import { dataFileOf } from '../state/run-data.js'
import { savedErrorMessage } from '../state/run-error.js'
import { RUN_ID_PATTERN } from '../state/run-id.js'
import { existingLog, hasTerminalColours } from '../state/run-log.js'
import { listServices, readService } from '../state/services.js'
import { idOfName } from './id-of-name.js'

export { existingLog, hasTerminalColours }

/** The runs of one conversation. */
export type HistoryScope = Pick<RunFilter, 'sessionId' | 'since'>

const HOW_LONG = `logs are kept for ${KEPT.days} days, ${KEPT.gigabytes} GB in all`

/** The run that `typed` names; or of the action that it names, the running service or the newest run. */
export function findRunOrAction(log: AuditLog, typed: string): RecordedRun | undefined {
  const actionId = idOfName(log.root, typed)
  const service = listServices(log.root).findLast(({ id }) => id === actionId)
  const newest = (statuses: RunStatus[]): RecordedRun | undefined =>
    recentRunsIn(log, { actionId, statuses, limit: 1 })[0]
  // An id such as "db" may also be the start of the random part of many runs' ids.
  const run =
    (service && findRunIn(log, service.runId)) ??
    (ID_PATTERN.test(actionId) && typed !== 'last'
      ? (newest(['running']) ?? newest(['succeeded', 'failed', 'never ended']))
      : undefined) ??
    findRunIn(log, typed)
  return run?.restartOf ? findRunIn(log, run.restartOf) : run
}

/** All of a run's log, and then what is added to it, until the run ends. */
export function followRun(root: string, runId: string, path: string): AsyncIterable<Buffer> {
  return followLog(
    path,
    () => !readService(root, runId) && findRun(root, runId)?.status !== 'running',
  )
}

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
  requireWithin(root, runId, scope)
  const path = existingLog(root, runId)
  if (path) return path
  throw new Failure(
    'UNAVAILABLE',
    `This run has no log: it never started, it was interactive, or the log was pruned (${HOW_LONG}).`,
  )
}

/** As `logWithin`, for `data` that was too large for a Result. */
export function dataFileWithin(root: string, runId: string, scope?: HistoryScope): string {
  requireWithin(root, runId, scope)
  const path = join(root, dataFileOf(runId))
  if (RUN_ID_PATTERN.test(runId) && existsSync(path)) return path
  throw new Failure('UNAVAILABLE', 'This run left no file of data, or it was pruned.')
}

/** As `logWithin`, for the message of a run that failed or was refused. */
export function errorWithin(root: string, runId: string, scope?: HistoryScope): string | undefined {
  requireWithin(root, runId, scope)
  return savedErrorMessage(root, runId)
}

/** Known for as long as the run's error message is kept. */
export function wasDeclined(root: string, { runId, errorCode }: RecordedRun): boolean {
  return errorCode === 'DENIED' && tellsOfNo(savedErrorMessage(root, runId) ?? '')
}

function requireWithin(root: string, runId: string, scope: HistoryScope | undefined): void {
  const runs = scope && recentRuns(root, { ...scope, limit: Infinity }).flatMap(withDescendants)
  if (!runs || runs.some((run) => run.runId === runId)) return
  throw new Failure('DENIED', `That is no run of this conversation. See ".ops/ops logs ${runId}".`)
}

function whyNoLog({ status, errorCode, remote }: RecordedRun): string {
  if (status === 'refused') return `it was refused (${errorCode}), so it never started`
  if (remote) return `it ran on GitHub${remote.url ? `, at ${remote.url}` : ''}`
  return `it was pruned (${HOW_LONG}), or none was kept, as for an interactive action`
}
