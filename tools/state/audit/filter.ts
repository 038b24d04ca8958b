import type { Caller } from '../../define/caller.js'
import type { RecordedRun, RunStatus } from './pair.js'

export interface RunFilter {
  actionId?: string
  caller?: Caller
  sessionId?: string
  environment?: string
  /** Any of these. */
  statuses?: readonly RunStatus[]
  /** Bounds on a run's start, both included, in milliseconds since 1970. */
  since?: number
  until?: number
  /** How many runs, their children not counted. */
  limit?: number
}

export function matches(run: RecordedRun, filter: RunFilter): boolean {
  const { actionId, caller, sessionId, statuses, since, until } = filter
  return (
    (actionId === undefined || run.actionId === actionId) &&
    (caller === undefined || run.caller === caller) &&
    (sessionId === undefined || run.sessionId === sessionId) &&
    (filter.environment === undefined || run.environment === filter.environment) &&
    (statuses === undefined || statuses.includes(run.status)) &&
    (since === undefined || Date.parse(run.startedAt) >= since) &&
    (until === undefined || Date.parse(run.startedAt) <= until)
  )
}

/** Is `typed` the start of this id, or of its random part? */
export function fitsTyped(runId: string, typed: string): boolean {
  return runId.startsWith(typed) || runId.startsWith(typed, runId.lastIndexOf('-') + 1)
}
