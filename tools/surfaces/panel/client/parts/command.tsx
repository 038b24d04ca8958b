import type { VNode } from 'preact'
import { useEffect, useRef, useState } from 'preact/hooks'

/** A command, with a button that copies it. */
export function Command({ command }: { command: string }): VNode {
  const code = useRef<HTMLElement>(null)
  const [outcome, setOutcome] = useState('')
  useEffect(() => {
    const timer = setTimeout(() => setOutcome(''), 2000)
    return () => clearTimeout(timer)
  }, [outcome])
  const copy = async (): Promise<void> => {
    try {
      await navigator.clipboard.writeText(command)
      setOutcome('Copied')
    } catch {
      // The browser refused access to the clipboard, so the text is selected for the user to copy.
      getSelection()?.selectAllChildren(code.current!)
      setOutcome('Selected')
    }
  }
  return (
    <div class="command">
      <code ref={code}>{command}</code>
      <button type="button" class="button small" aria-live="polite" onClick={() => void copy()}>
        {outcome || 'Copy'}
      </button>
    </div>
  )
}
