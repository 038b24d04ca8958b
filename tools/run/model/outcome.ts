import { uptimeMs } from '../../base/clock.js'
import { messageOf } from '../../base/errors.js'
import type { Json } from '../../base/json.js'
import type { Caller } from '../../define/caller.js'
import { Failure } from '../../define/failure.js'
import type { Result, ResultError } from '../../define/result.js'
import type { FinishedStep } from '../../state/journal.js'
import type { LogSummary } from '../../state/run-log.js'
import type { Identity } from './identity.js'

/** How a run ended, before it is redacted and becomes a Result. */
export interface Outcome {
  data: Json
  /** Whether `data` is only the start of what was printed. */
  cut: boolean
  error: ResultError | null
  exitCode: number | null
  /** What a workflow's next attempt need not repeat. */
  finishedSteps?: ReadonlyMap<string, FinishedStep>
  /** Who asked a service to stop. */
  stoppedBy?: Caller
}

export function succeeded(data: Json): Outcome {
  return { data, cut: false, exitCode: null, error: null }
}

export function failedOutcome(error: unknown): Outcome {
  // Even a fault of our own must leave a record, and must not take a server down.
  const failure =
    error instanceof Failure
      ? error
      : new Failure('FAILED', `ops itself failed: ${messageOf(error)}`)
  return { data: null, cut: false, exitCode: null, error: failure.toResultError() }
}

export function failed(message: string): ResultError {
  return { code: 'FAILED', message, retryable: false }
}

export function timedOut(id: string, ms: number): ResultError {
  const message = `${id} was stopped after its timeout of ${ms} ms. Give it less to do, or raise "timeout".`
  return { code: 'TIMEOUT', message, retryable: false }
}

export function resultOf(identity: Identity, outcome: Outcome, log?: LogSummary): Result {
  return {
    ok: outcome.error === null,
    actionId: identity.actionId,
    runId: identity.runId,
    durationMs: Math.round(uptimeMs() - identity.startedAt),
    data: outcome.data,
    error: outcome.error,
    exitCode: outcome.exitCode,
    logs: log?.logs ?? '',
    truncated: outcome.cut || (log?.truncated ?? false),
    logFile: log?.logFile ?? null,
    dataFile: null,
  }
}
