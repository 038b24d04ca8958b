import type { VNode } from 'preact'
import { useMemo } from 'preact/hooks'

/** More would stall the page as elements of their own. */
const MOST_COLOURED_LINES = 5000
const TONES: Record<string, string> = { '+': 'added', '-': 'removed', '~': 'changed' }

/** A plan or a diff, whole, with a colour for each line that starts with a sign. */
export function Diff({ text }: { text: string }): VNode {
  return useMemo(() => {
    const lines = text.split(/(?<=\n)/)
    return (
      <pre class="diff">
        {lines.length > MOST_COLOURED_LINES
          ? text
          : lines.map((line) => <span class={TONES[line.trimStart().charAt(0)]}>{line}</span>)}
      </pre>
    )
  }, [text])
}
