import type { VNode } from 'preact'
import { useEffect, useState } from 'preact/hooks'
import { messageOf } from '../../../../base/errors.js'
import { LIMITS } from '../../../../define/limits.js'
import type { ReviewView, WaitingRequest } from '../../protocol.js'
import { Dialog } from '../parts/dialog.js'
import { Question } from '../parts/question.js'
import { labelOf, revealing, useSelected, useStore } from '../state/store.js'

const GONE =
  'This request no longer waits: it was answered elsewhere, its code has changed, or it is over an hour old.'

export function Review(): VNode | null {
  const request = useSelected((state) => state.reviewed)
  return request && <ReviewDialog key={request.requestId} request={request} />
}

/** What is read stays as it is, and a yes is for just that. To close it is no answer. */
function ReviewDialog({ request }: { request: WaitingRequest }): VNode {
  const { requestId, actionId, effect } = request
  const store = useStore()
  const [review, setReview] = useState<ReviewView>()
  const [refusal, setRefusal] = useState<string>()
  const [reason, setReason] = useState('')
  const [isSending, setSending] = useState(false)
  const obstacle = useSelected(
    ({ outage, requests }) =>
      outage ?? (requests.some((each) => each.requestId === requestId) ? null : GONE),
  )
  const refuse = (error: unknown): void => setRefusal(messageOf(error))
  const load = (): Promise<void> =>
    store.call('reviewRequest', { requestId }).then(setReview, refuse)
  useEffect(() => void load(), [])

  const send = async (answer: Promise<unknown>): Promise<boolean> => {
    setSending(true)
    try {
      await answer
      store.update({ reviewed: null })
      return true
    } catch (error) {
      refuse(error)
      await load()
      setSending(false)
      return false
    }
  }
  const onAnswer = async (isYes: boolean): Promise<boolean> => {
    if (!isYes || !review) {
      store.update({ reviewed: null })
      return true
    }
    const isTaken = await send(store.call('approveRequest', { requestId, hash: review.hash }))
    if (isTaken) store.update(revealing(actionId))
    return isTaken
  }
  const deny = (event: Event): void => {
    event.preventDefault()
    void send(store.call('denyRequest', { requestId, reason }))
  }

  const hindrance = isSending ? null : (obstacle ?? review?.whyNoAnswer)
  const problem = hindrance ?? refusal
  const isBlocked = isSending || Boolean(hindrance)
  return (
    <Dialog
      title={`An agent asks to run ${labelOf(store.state, actionId)}`}
      yes="Approve and run"
      no="Close"
      isDangerous={effect === 'destructive'}
      isWide
      isYesDisabled={isBlocked || !review}
      onAnswer={onAnswer}
      notice={problem}
      aside={
        <form class="deny" onSubmit={deny}>
          <input
            type="text"
            aria-label="Reason, for the agent"
            placeholder="Reason, for the agent"
            maxLength={LIMITS.reasonLength}
            value={reason}
            onInput={(event) => setReason(event.currentTarget.value)}
          />
          <button type="submit" class="button acts" disabled={isBlocked}>
            Deny
          </button>
        </form>
      }
    >
      {review ? <Question {...review} /> : !problem && <p class="muted">Reading its code…</p>}
    </Dialog>
  )
}
