import type { VNode } from 'preact'
import { useLayoutEffect, useRef, useState } from 'preact/hooks'
import type { RunView } from '../protocol.js'
import { useSelected, useStore } from './store.js'

/**
 * Shows one approval at a time, and none while the host is unreachable and could not get the
 * answer.
 */
export function Approvals(): VNode | null {
  const run = useSelected(({ runs, outage }) =>
    outage ? undefined : [...runs.values()].flat().find(({ approval }) => approval),
  )
  if (!run?.approval) return null
  return <ApprovalDialog key={`${run.key} ${run.approval.id}`} runKey={run.key} {...run.approval} />
}

type Props = NonNullable<RunView['approval']> & { runKey: string }

function ApprovalDialog({ runKey, id, question }: Props): VNode {
  const store = useStore()
  const dialog = useRef<HTMLDialogElement>(null)
  const [isAnswered, setAnswered] = useState(false)
  useLayoutEffect(() => {
    const element = dialog.current
    element?.showModal()
    return () => element?.close()
  }, [])
  const answer = async (approve: boolean): Promise<void> => {
    setAnswered(true)
    const request = store.call('answer', { key: runKey, approvalId: id, approve })
    if ((await store.attempt(request)) === undefined) setAnswered(false)
  }

  // The action comes first, then its inputs, which are indented, then the questions.
  const [title, ...lines] = question.split('\n')
  const inputs = lines.filter((line) => line.startsWith('  ')).map((line) => line.trimStart())
  const questions = lines.filter((line) => !line.startsWith('  '))
  return (
    <dialog
      ref={dialog}
      role="dialog"
      aria-labelledby="ops-approval-title"
      aria-describedby="ops-approval-text"
      onCancel={(event) => {
        event.preventDefault()
        void answer(false)
      }}
    >
      <h2 id="ops-approval-title">Approval needed</h2>
      <div id="ops-approval-text">
        <p class="muted">{title}</p>
        {inputs.length > 0 && <pre>{inputs.join('\n')}</pre>}
        {questions.map((text) => (
          <p class="question">{text}</p>
        ))}
      </div>
      {/* The first button gets the focus, so a stray Enter declines. */}
      <div class="buttons">
        <button
          type="button"
          class="button"
          disabled={isAnswered}
          onClick={() => void answer(false)}
        >
          Cancel
        </button>
        <button
          type="button"
          class="button primary"
          disabled={isAnswered}
          onClick={() => void answer(true)}
        >
          Approve
        </button>
      </div>
    </dialog>
  )
}
