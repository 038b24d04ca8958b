// What a run leaves behind: its audit records and its Result.
import { messageOf } from '../../base/errors.js'
import type { Json } from '../../base/json.js'
import { Failure } from '../../define/failure.js'
import { LIMITS } from '../../define/limits.js'
import type { Result } from '../../define/result.js'
import type { Redactor } from '../../policy/redaction/redactor.js'
import { appendRecord } from '../../state/audit/append.js'
import type { AuditRecord } from '../../state/audit/record.js'
import type { LogSummary } from '../../state/run-log.js'
import type { Outcome } from '../body/read-outcome.js'
import type { Run } from '../model/run.js'

const LONGEST_ID = 200

export type Facts = Pick<AuditRecord, 'inputs' | 'sourceHash' | 'approvedBy' | 'confined'>

export function record(
  root: string,
  event: AuditRecord['event'],
  run: Run,
  facts: Facts,
  result?: Result,
): void {
  const { runId, traceId, parentRunId, step, sessionId, actionId, caller } = run
  appendRecord(root, {
    event,
    runId,
    traceId,
    parentRunId,
    step,
    sessionId,
    actionId,
    caller,
    ...facts,
    ok: result?.ok ?? null,
    errorCode: result?.error?.code ?? null,
    durationMs: result?.durationMs ?? null,
  })
}

export function resultOf(run: Run, outcome: Outcome, log?: LogSummary): Result {
  return {
    ok: outcome.error === null,
    actionId: run.actionId,
    runId: run.runId,
    durationMs: Math.round(performance.now() - run.startedAt),
    data: outcome.data,
    error: outcome.error,
    exitCode: outcome.exitCode,
    logs: log?.logs ?? '',
    truncated: outcome.cut || (log?.truncated ?? false),
    logFile: log?.logFile ?? null,
    dataFile: null,
  }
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

/** The Result of a call that did not start. */
export function refuse(
  root: string,
  run: Run,
  error: unknown,
  redactor: Redactor,
  inputs: unknown,
): Result {
  // An unknown id is the caller's own text.
  const refused = { ...run, actionId: redactor.text(run.actionId).slice(0, LONGEST_ID) }
  const result = resultOf(refused, failedOutcome(error))
  if (result.error) result.error.message = redactor.text(result.error.message)
  const facts = {
    inputs: recordable(inputs, redactor),
    sourceHash: null,
    approvedBy: null,
    confined: false,
  }
  try {
    record(root, 'refused', refused, facts, result)
  } catch {
    // Nothing ran, and the reason for that matters more to the caller.
  }
  return result
}

/** Refused inputs can be anything, of any size. */
function recordable(inputs: unknown, redactor: Redactor): Json {
  try {
    const text = JSON.stringify(inputs ?? null)
    return text.length <= LIMITS.inputsBytes ? redactor.json(JSON.parse(text) as Json) : null
  } catch {
    return null
  }
}
