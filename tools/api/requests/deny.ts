import { Failure } from '../../define/failure.js'
import { LIMITS } from '../../define/limits.js'
import { identify } from '../../run/model/identity.js'
import { refuse } from '../../run/output/records.js'
import { denied } from '../../run/requests/messages.js'
import { withRequestsLocked } from '../../run/requests/standing.js'
import { answerRequest } from '../../state/requests.js'
import { describeRequest, redactorOfApprover, requireWaiting, type WaitingRequest } from './find.js'
import { requirePerson } from './person.js'

export interface Denial {
  /** How the no was given, for the audit log. */
  by: string
  /** For the agent. */
  reason?: string
}

/** Throws unless the request waits. */
export async function denyRequest(
  root: string,
  id: string,
  { by, reason: typed = '' }: Denial,
): Promise<WaitingRequest> {
  requirePerson('denies')
  if (typed.length > LIMITS.reasonLength) {
    throw new Failure(
      'LIMIT_EXCEEDED',
      'The reason is over 2,000 characters, the limit. Shorten it.',
    )
  }
  const redactor = await redactorOfApprover(root)
  const reason = redactor.text(typed.trim()) || null
  return withRequestsLocked(root, undefined, async () => {
    const { file, request } = await requireWaiting(root, id)
    answerRequest(root, file, request, { status: 'denied', at: new Date().toISOString(), reason })
    const { actionId, inputs, traceId, sessionId, agentClient } = request
    const described = describeRequest(root, request, redactor)
    const identity = {
      ...identify({ id: actionId, caller: 'agent' }),
      requestId: request.id,
      traceId,
      sessionId,
      agentClient: agentClient ?? undefined,
      environment: described.environment ?? undefined,
    }
    const error = denied(request, reason)
    refuse(root, identity, { error, redactor, inputs, deniedBy: by, reason: reason ?? undefined })
    return described
  })
}
