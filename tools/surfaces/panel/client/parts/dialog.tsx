import type { ComponentChildren, VNode } from 'preact'
import { useId, useLayoutEffect, useRef, useState } from 'preact/hooks'
import { holdButtons, whenNotTyping } from '../base/stray-input.js'

interface Props {
  title: string
  /** The label of the button that says yes. */
  yes: string
  no?: string
  isYesDisabled?: boolean
  isDangerous?: boolean
  isWide?: boolean
  /** Gives whether the answer was taken. To close the dialog in any way is to say no. */
  onAnswer: (isYes: boolean) => boolean | Promise<boolean>
  /** Why no answer was or can be taken. */
  notice?: string | null
  /** Beside the buttons. */
  aside?: ComponentChildren
  children: ComponentChildren
}

/** A question. Its text scrolls, so that the buttons are always in view. */
export function Dialog({ onAnswer, children, ...props }: Props): VNode {
  const { title, yes, no = 'Cancel', isYesDisabled, isDangerous, isWide, notice, aside } = props
  const id = `ops-${useId()}`
  const dialog = useRef<HTMLDialogElement>(null)
  const [isAnswered, setAnswered] = useState(false)
  const isDone = useRef(false)
  const show = (): void => {
    holdButtons(dialog.current!)
    dialog.current!.showModal()
  }
  useLayoutEffect(() => {
    const element = dialog.current!
    const callOff = whenNotTyping(show)
    return () => {
      isDone.current = true
      callOff()
      element.close()
    }
  }, [])
  const answer = async (isYes: boolean): Promise<void> => {
    if (isDone.current) return
    isDone.current = true
    setAnswered(true)
    if ((await onAnswer(isYes)) || !dialog.current?.isConnected) return
    isDone.current = false
    setAnswered(false)
    if (!dialog.current.open) show()
  }

  return (
    <dialog
      ref={dialog}
      role="dialog"
      class={isWide ? 'wide' : undefined}
      aria-labelledby={`${id}-title`}
      aria-describedby={`${id}-text`}
      onClose={() => void answer(false)}
    >
      <h2 id={`${id}-title`}>{title}</h2>
      <div id={`${id}-text`} class="asked" tabIndex={0}>
        {children}
      </div>
      {notice && (
        <p class="problem" role="alert">
          {notice}
        </p>
      )}
      <div class="buttons">
        {aside}
        {/* It gets the focus, so a stray Enter says no. */}
        <button
          type="button"
          class="button acts"
          autofocus
          disabled={isAnswered}
          onClick={() => void answer(false)}
        >
          {no}
        </button>
        <button
          type="button"
          class={isDangerous ? 'button acts primary danger' : 'button acts primary'}
          disabled={isAnswered || isYesDisabled}
          onClick={() => void answer(true)}
        >
          {yes}
        </button>
      </div>
    </dialog>
  )
}
