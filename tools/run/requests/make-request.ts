// Turns an agent's refused call into a request.
import { Failure } from '../../define/failure.js'
import { LIMITS } from '../../define/limits.js'
import type { ErrorCode, Result, ResultError } from '../../define/result.js'
import { stringsIn } from '../../policy/redaction/redact-json.js'
import { isWeakValue } from '../../policy/redaction/redactor.js'
import { addRequest, requestFiles, type StoredRequest } from '../../state/requests.js'
import { withoutHowToRun } from '../admission/approve.js'
import { askerInRun } from '../admission/in-run.js'
import { questionsUpFront } from '../admission/questions.js'
import { audienceOf, refuseAndNotify } from '../output/notify/notify.js'
import { announce } from './announce.js'
import { HOLDS_A_SECRET, missingSecrets, TOO_MANY, waitsMessage } from './messages.js'
import { filesOf, refuseWithin, type Requester } from './requester.js'
import { codeHashOf, liveRequests, withRequestsLocked } from './standing.js'

type Made = { request: StoredRequest; isNew: boolean } | { whyNot: string }

/** Could a person, with their own credentials, get past this refusal by approving the call? */
export function wantsApproval({ admitted }: Requester, { code }: ResultError): boolean {
  if (code !== 'MISSING_SECRET') return code === 'CONFIRMATION_REQUIRED'
  const steps = admitted.graph
    .reach(admitted.action)
    .flatMap(({ steps }) => Object.values(steps ?? {}))
  return (
    questionsUpFront(admitted).length > 0 ||
    askerInRun(admitted) !== undefined ||
    steps.some(({ confirm }) => confirm)
  )
}

/**
 * The Result of a refusal that has become a request, or that says why it has not. Its own message
 * stays only where it `saysMore` than that an approval or a secret is missing.
 */
export async function refuseAsRequest(
  requester: Requester,
  { code, message, retryable }: ResultError,
  saysMore = code === 'MISSING_SECRET' && missingSecrets(requester.admitted).length === 0,
): Promise<Result> {
  const made = await findOrMake(requester, code).catch((error: unknown): Made => {
    if (error instanceof Failure) return { whyNot: `No request was made. ${error.message}` }
    throw error
  })
  if ('whyNot' in made) {
    const { admitted, call, identity } = requester
    const { redactor, inputs } = admitted
    const error = new Failure(code, `${message}\n${made.whyNot}`, retryable)
    return refuseAndNotify(audienceOf(admitted, call.onEvent), identity, {
      error,
      redactor,
      inputs,
    })
  }
  const text = [
    ...(saysMore ? [withoutHowToRun(message)] : []),
    waitsMessage(requester, made.request),
  ].join('\n')
  const refusal = refuseWithin(requester, made.request, new Failure(code, text, retryable))
  return { ...refusal.result, logs: made.isNew ? await announce(requester, refusal) : '' }
}

function findOrMake(requester: Requester, code: ErrorCode): Promise<Made> {
  const { admitted, call, identity } = requester
  const { root, action, inputs } = admitted
  if (holdsASecret(admitted)) return Promise.resolve({ whyNot: HOLDS_A_SECRET })
  return withRequestsLocked(root, call.signal, async () => {
    const [same] = await liveRequests(root, filesOf(requester))
    if (same) return { request: same.request, isNew: false }
    if (await isFull(root)) return { whyNot: TOO_MANY }
    const request = addRequest(root, {
      id: identity.runId,
      actionId: action.id,
      inputs,
      errorCode: code === 'MISSING_SECRET' ? code : 'CONFIRMATION_REQUIRED',
      traceId: identity.traceId,
      sessionId: identity.sessionId,
      agentClient: identity.agentClient ?? null,
      createdAt: new Date().toISOString(),
      codeHash: await codeHashOf(root, action.id),
      isUnpinned: requester.isUnpinned,
    })
    return { request, isNew: true }
  })
}

async function isFull(root: string): Promise<boolean> {
  const files = requestFiles(root)
  if (files.length < LIMITS.requests) return false
  const waiting = (await liveRequests(root, files)).filter(({ status }) => status === 'waiting')
  return waiting.length >= LIMITS.requests
}

function holdsASecret({ inputs, masked }: Requester['admitted']): boolean {
  const secrets = masked.filter((value) => !isWeakValue(value))
  return [...stringsIn(inputs)].some((text) => secrets.some((secret) => text.includes(secret)))
}
