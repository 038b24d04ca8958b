// Where a call meets requests. All else in this folder loads only once there is one to make or read.
import type { Result, ResultError } from '../../define/result.js'
import { newRunId } from '../../state/run-id.js'
import type { Host } from '../model/host.js'
import { failedOutcome } from '../model/outcome.js'
import { filesOf, mayBeRequest, type Requester } from './requester.js'

/** Before anything is asked: the answer to an earlier request, or else the host to go on with. */
export async function checkForRequest(
  requester: Requester,
): Promise<{ answer?: Result; host: Host }> {
  const { host } = requester
  if (!mayBeRequest(requester) || filesOf(requester).length === 0) return { host }
  const { answerTo, withdrawingOnYes } = await import('./repeat.js')
  const { approve, canAsk = () => true } = host
  const mayBeAsked = approve !== undefined && (await canAsk(requester.identity))
  const answer = await answerTo(requester, mayBeAsked)
  if (answer !== 'waiting') return { answer, host }
  return { host: { ...host, approve: approve && withdrawingOnYes(requester, approve) } }
}

/** The Result of a refusal that becomes a request. Undefined, and nothing recorded, for any other. */
export async function asRequest(
  requester: Requester,
  thrown: unknown,
): Promise<Result | undefined> {
  const error = failedOutcome(thrown).error!
  const making = await makerFor(requester, error)
  return making?.refuseAsRequest(requester, error)
}

/** As `asRequest`, for a call that was refused before its scripts were loaded. */
export async function unloadedAsRequest(
  root: string,
  asking: Omit<Requester, 'admitted'>,
  thrown: unknown,
): Promise<Result | undefined> {
  const error = failedOutcome(thrown).error!
  if (!mayBeRequest(asking) || error.code !== 'CONFIRMATION_REQUIRED') return undefined
  return (await import('./unloaded.js')).requestUnloaded(root, asking, error)
}

/** A run may meet a question halfway. A person who approves that request runs it from the start. */
export async function afterRun(requester: Requester, result: Result): Promise<Result> {
  const making = result.error && (await makerFor(requester, result.error))
  if (making) {
    const identity = { ...requester.identity, runId: newRunId() }
    const { error, logs } = await making.refuseAsRequest(
      { ...requester, identity },
      result.error!,
      true,
    )
    return { ...result, error, logs: result.logs + logs }
  }
  if (result.ok && mayBeRequest(requester) && filesOf(requester).length > 0) {
    // The action has run. To report a failure now would invite running it twice.
    await (await import('./repeat.js')).withdraw(requester).catch(() => {})
  }
  return result
}

async function makerFor(
  requester: Requester,
  error: ResultError,
): Promise<typeof import('./make-request.js') | undefined> {
  const mayWant = error.code === 'CONFIRMATION_REQUIRED' || error.code === 'MISSING_SECRET'
  if (!mayWant || !mayBeRequest(requester)) return undefined
  const making = await import('./make-request.js')
  return making.wantsApproval(requester, error) ? making : undefined
}
