// A person approves an agent's request, and it runs in their process.
import { isDeepStrictEqual } from 'node:util'
import type { Answer, Approver } from '../../define/approval.js'
import { Failure } from '../../define/failure.js'
import type { Result } from '../../define/result.js'
import { pinOf } from '../../policy/reached-code.js'
import { invoke } from '../../run/invoke.js'
import type { Call } from '../../run/model/call.js'
import type { Host } from '../../run/model/host.js'
import { codeHashOf, withRequestsLocked, type LiveRequest } from '../../run/requests/standing.js'
import { ownLifeline } from '../../state/holders.js'
import { answerRequest } from '../../state/requests.js'
import { saveShown } from '../../state/run-data.js'
import { resultOfCrash } from '../invoke.js'
import { openStoreAt } from '../store.js'
import { notWaiting, requireWaiting } from './find.js'
import { requirePerson } from './person.js'
import { reviewOf, shownText, type RequestReview, type Reviewed } from './review.js'
import { dotenvFilesOf } from './settings.js'
import { trailOf } from './trail.js'

export interface Approval
  extends
    Pick<Call, 'onEvent' | 'onStart' | 'onMasks' | 'signal'>,
    Pick<Host, 'streams' | 'terminal'> {
  /** Asks the person: first the review, and then whatever the run itself asks. */
  approve: Approver
  /** For a surface that has shown `reviewRequest` already: the yes, and the `hash` that it was for. */
  answered?: { by: string; hash: string }
}

/**
 * Gives the Result that the agent will get. Throws a Failure if nothing was run: the request does not
 * wait, the answer was no, or something changed meanwhile. A no leaves the request waiting.
 */
export async function approveRequest(
  root: string,
  id: string,
  approval: Approval,
): Promise<Result> {
  requirePerson('approves')
  const shown = await requireWaiting(root, id)
  requireUnused(root, shown)
  const reviewed = await reviewOf(root, shown)
  const by = await requireYes(reviewed.review, approval)
  await claim(root, shown, reviewed, approval.signal)

  const result = await run(root, shown, reviewed, by, approval)
  // The run may have changed its own sources, and that must not void its Result.
  const codeHash = await codeHashOf(root, result.actionId).catch(() => reviewed.code.hash)
  const at = new Date().toISOString()
  answerRequest(root, shown.file, shown.request, { status: 'ran', at, result, codeHash })
  return result
}

async function requireYes(
  review: RequestReview,
  { approve, answered, signal }: Approval,
): Promise<string> {
  const { requestId } = review.request
  if (answered && answered.hash !== review.hash) {
    throw new Failure(
      'STALE',
      `Request ${requestId} is no longer as it was shown. Review it again.`,
    )
  }
  const answer: Answer = answered ?? (await approve({ ...review, signal }))
  if (signal?.aborted) {
    throw new Failure('CANCELLED', `Nothing was run, and request ${requestId} still waits.`)
  }
  if (typeof answer === 'object') return answer.by
  throw answer === 'declined'
    ? new Failure('DENIED', `Request ${requestId} was not approved, and still waits.`)
    : new Failure(
        'CONFIRMATION_REQUIRED',
        `No one can be asked here, so request ${requestId} still waits.`,
      )
}

/** Judges the request and its code again. Of two people who say yes at once, one gets past this. */
function claim(
  root: string,
  shown: LiveRequest,
  { code, dotenv }: Reviewed,
  signal: AbortSignal | undefined,
): Promise<void> {
  return withRequestsLocked(root, signal, async () => {
    const { file, request } = await requireWaiting(root, shown.request.id)
    if (request.seal !== shown.request.seal || request.codeHash !== code.hash) {
      throw notWaiting({ status: 'void', cause: 'edited', file })
    }
    if (!isDeepStrictEqual(dotenv, dotenvFilesOf(root, code, request.inputs))) {
      throw new Failure(
        'STALE',
        'A dotenv file changed while the question was open. Review the request again.',
      )
    }
    requireUnused(root, shown)
    const at = new Date().toISOString()
    answerRequest(root, file, request, { status: 'running', at, lifeline: ownLifeline(root) })
  })
}

/** A copy of the file can be put back after it was answered. */
function requireUnused(root: string, { file, request }: LiveRequest): void {
  const answered = trailOf(root, request).find(({ shownHash, deniedBy }) => shownHash ?? deniedBy)
  if (!answered) return
  answerRequest(root, file, request, { status: 'closed', at: new Date().toISOString() })
  throw notWaiting({ status: answered.deniedBy ? 'denied' : 'ran', file, request })
}

async function run(
  root: string,
  { request }: LiveRequest,
  reviewed: Reviewed,
  by: string,
  { approve, streams, terminal, onEvent, onStart, onMasks, signal }: Approval,
): Promise<Result> {
  const { id: requestId, actionId, inputs, traceId, sessionId, agentClient } = request
  const shownHash = reviewed.review.hash
  const trail = { requestId, shownHash, traceId, sessionId, agentClient: agentClient ?? undefined }
  const call: Call = { id: actionId, caller: 'agent', inputs, onEvent, onStart, onMasks, signal }
  const approved = { by, trail, codeHash: reviewed.code.hash }
  try {
    saveShown(root, requestId, shownText(reviewed.review))
    // With a pin, the store takes nothing from its cache, which the agent can write.
    const store = openStoreAt(root, pinOf(root, reviewed.code))
    return await invoke(store, { ...call, approved }, { approve, streams, terminal })
  } catch (error) {
    return resultOfCrash(call, error)
  }
}
