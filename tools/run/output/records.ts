// The audit records of a run, and of a call that is refused.
import type { Json } from '../../base/json.js'
import { LIMITS } from '../../define/limits.js'
import type { Result, ResultError } from '../../define/result.js'
import { basicRedactor } from '../../policy/grants.js'
import type { Redactor } from '../../policy/redaction/redactor.js'
import { MASK } from '../../policy/redaction/spans.js'
import { appendRecord } from '../../state/audit/append.js'
import type { AuditRecord } from '../../state/audit/record.js'
import { saveErrorMessage } from '../../state/run-error.js'
import type { Identity } from '../model/identity.js'
import { failedOutcome, resultOf } from '../model/outcome.js'

const LONGEST_ID = 200

export type Facts = Pick<
  AuditRecord,
  | 'inputs'
  | 'sourceHash'
  | 'approvedBy'
  | 'answers'
  | 'confined'
  | 'stoppedBy'
  | 'stopOf'
  | 'restartOf'
  | 'remote'
  | 'deniedBy'
  | 'reason'
>

/** Why a call did not start, and what was known of it by then. */
export interface Refusal
  extends
    Pick<Facts, 'answers' | 'stopOf' | 'restartOf' | 'remote' | 'deniedBy' | 'reason'>,
    Partial<Pick<Facts, 'approvedBy'>>,
    Pick<Identity, 'environment'> {
  error: unknown
  inputs?: unknown
  /** Left out, only what the environment shows to be secret is masked. */
  redactor?: Redactor
  /** The id, where the caller gave a tool name. */
  actionId?: string
}

export function record(
  root: string,
  event: AuditRecord['event'],
  identity: Identity,
  facts: Facts,
  result?: Result,
): AuditRecord {
  const { runId, traceId, parentRunId, step, sessionId, actionId, caller } = identity
  // First, so that whoever finds the record finds the message.
  if (result?.error && !mayQuoteMaskedInput(result.error, facts.inputs)) {
    saveErrorMessage(root, runId, result.error.message)
  }
  return appendRecord(root, {
    event,
    runId,
    traceId,
    parentRunId,
    step,
    sessionId,
    actionId,
    caller,
    agentClient: identity.agentClient,
    environment: identity.environment,
    requestId: identity.requestId,
    shownHash: identity.shownHash,
    ...facts,
    ok: result?.ok ?? null,
    errorCode: result?.error?.code ?? null,
    durationMs: result?.durationMs ?? null,
  })
}

/** An input that only its name shows to be a password is not masked in "but got ...". */
export function mayQuoteMaskedInput({ code }: ResultError, inputs: Json): boolean {
  return code === 'INVALID_INPUT' && JSON.stringify(inputs).includes(MASK)
}

/** The Result of a call that did not start. */
export function refuse(root: string, identity: Identity, refusal: Refusal): Result {
  return recordRefusal(root, identity, refusal).result
}

export function recordRefusal(
  root: string,
  identity: Identity,
  { error, inputs, redactor = basicRedactor(), actionId = identity.actionId, ...about }: Refusal,
): { result: Result; record?: AuditRecord } {
  // An unknown id is the caller's own text.
  const refused = { ...identity, actionId: redactor.text(actionId).slice(0, LONGEST_ID) }
  const result = resultOf(refused, failedOutcome(error))
  if (result.error) result.error.message = redactor.text(result.error.message)
  const facts = {
    inputs: recordable(inputs, redactor),
    sourceHash: null,
    approvedBy: null,
    confined: false,
    ...about,
  }
  try {
    return { result, record: record(root, 'refused', refused, facts, result) }
  } catch {
    // The caller needs the reason for the refusal more than a fault in recording it.
    return { result }
  }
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
