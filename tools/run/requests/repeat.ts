// An agent repeats a call that has become a request.
import type { Approver } from '../../define/approval.js'
import { Failure } from '../../define/failure.js'
import type { Result } from '../../define/result.js'
import { answerRequest } from '../../state/requests.js'
import { denied, lost, stillRunning, stillWaiting } from './messages.js'
import { filesOf, refuseWithin, type Requester } from './requester.js'
import { liveRequests, withRequestsLocked, type LiveRequest } from './standing.js'

/** What has become of the request. One that waits is no answer where the call may get on without it. */
export function answerTo(
  requester: Requester,
  mayBeAsked: boolean,
): Promise<Result | 'waiting' | undefined> {
  const { root } = requester.admitted
  return withRequest(requester, (live) => {
    if (!live) return undefined
    const { request } = live
    const { answer } = request
    const refused = (error: Failure): Result => refuseWithin(requester, request, error).result
    if (live.status === 'waiting') {
      // A yes in the conversation brings no credentials, and would only make the request anew.
      const asksHere = mayBeAsked && request.errorCode !== 'MISSING_SECRET'
      const isTrustedNow = request.isUnpinned && !requester.isUnpinned
      return asksHere || isTrustedNow ? 'waiting' : refused(stillWaiting(requester, request))
    }
    if (live.status === 'running') return refused(stillRunning(request))
    if (answer?.status === 'denied') {
      return refused(denied(request, answer.reason))
    }
    close(root, live)
    return answer?.status === 'ran' ? answer.result : refused(lost(request))
  })
}

/** The call has run in the agent's own process, so no one is to run it again. */
export function withdraw(requester: Requester): Promise<void> {
  return withRequest(requester, (live) => {
    if (live?.status === 'waiting') close(requester.admitted.root, live)
  })
}

/** A yes that is given here takes the place of the request, unless another person was first. */
export function withdrawingOnYes(requester: Requester, approve: Approver): Approver {
  return async (question) => {
    const answer = await approve(question)
    if (typeof answer !== 'object') return answer
    return withRequest(requester, (live) => {
      if (live?.status === 'waiting') close(requester.admitted.root, live)
      else if (live) throw answeredMeanwhile(live)
      return answer
    })
  }
}

function withRequest<Value>(
  requester: Requester,
  work: (live: LiveRequest | undefined) => Value,
): Promise<Value> {
  const { root } = requester.admitted
  return withRequestsLocked(root, requester.call.signal, async () =>
    work((await liveRequests(root, filesOf(requester)))[0]),
  )
}

function close(root: string, { file, request }: LiveRequest): void {
  answerRequest(root, file, request, { status: 'closed', at: new Date().toISOString() })
}

function answeredMeanwhile({ request }: LiveRequest): Failure {
  return new Failure(
    'STALE',
    `A person answered request ${request.id} while this question was open. Repeat this call to get that answer.`,
    true,
  )
}
