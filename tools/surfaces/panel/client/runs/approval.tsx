import type { VNode } from 'preact'
import { useRef } from 'preact/hooks'
import type { ApprovalView, RunView } from '../../protocol.js'
import { pathOf } from '../base/format.js'
import { Dialog } from '../parts/dialog.js'
import { Question } from '../parts/question.js'
import { allRuns, labelOf, revealing, useSelected, useStore } from '../state/store.js'

/** One at a time, and none while the host is unreachable and could not get the answer. */
export function Approvals(): VNode | null {
  const shown = useRef<string>(undefined)
  const run = useSelected((state) => {
    const asking = allRuns(state).filter(
      ({ approval }) => approval && !state.outage && !state.putOff.includes(approval.id),
    )
    // The one that is being read stays, whatever else comes up meanwhile.
    return asking.find(({ approval }) => approval?.id === shown.current) ?? asking[0]
  })
  shown.current = run?.approval?.id
  if (!run?.approval) return null
  return <ApprovalDialog key={run.approval.id} run={run} approval={run.approval} />
}

/** Brings back a question that was put off. */
export function AskAgain({ run: { approval } }: { run: RunView }): VNode | null {
  const store = useStore()
  const putOff = useSelected((state) => state.putOff)
  if (!approval || !putOff.includes(approval.id)) return null
  return (
    <button
      type="button"
      class="button acts small primary"
      onClick={() => store.update({ putOff: putOff.filter((id) => id !== approval.id) })}
    >
      Answer
    </button>
  )
}

function ApprovalDialog({ run, approval }: { run: RunView; approval: ApprovalView }): VNode {
  const store = useStore()
  const { id: approvalId, details, effect, step } = approval
  const answer = async (approve: boolean): Promise<boolean> =>
    (await store.attempt(store.call('answer', { key: run.key, approvalId, approve }))) !== undefined
  const putOff = (): void =>
    store.update({
      putOff: [...store.state.putOff, approvalId],
      ...revealing(run.actionId),
    })

  return (
    <Dialog
      title="Approval needed"
      yes="Approve"
      isDangerous={effect === 'destructive'}
      isWide={Boolean(details)}
      onAnswer={answer}
      aside={
        <button type="button" class="button acts later" onClick={putOff}>
          Later
        </button>
      }
    >
      {step.length > 0 && (
        <p>
          The workflow <strong>{labelOf(store.state, run.actionId)}</strong> waits at its step{' '}
          <strong>{pathOf(step)}</strong>.
        </p>
      )}
      <Question {...approval} />
    </Dialog>
  )
}
