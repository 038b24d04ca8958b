import type { VNode } from 'preact'
import { useMemo } from 'preact/hooks'

/** More would stall the page as elements of their own. */
const MOST_COLOURED_LINES = 5000
const TONES: Record<string, string> = { '+': 'added', '-': 'removed', '~': 'changed' }
const HUNK = /^( *)@@ -\d/m

/** A plan or a diff, whole, with a colour for each line that starts with a sign. */
export function Diff({ text }: { text: string }): VNode {
  return useMemo(() => {
    const lines = text.split(/(?<=\n)/)
    // A diff has a column for its signs, and an unchanged line of YAML may start with a dash too.
    const column = HUNK.exec(text)?.[1]?.length
    const signOf = (line: string): string => line.charAt(column ?? line.search(/\S/))
    return (
      <pre class="diff" tabIndex={0} style={{ '--lines': lines.length }}>
        {lines.length > MOST_COLOURED_LINES
          ? text
          : lines.map((line) => <span class={TONES[signOf(line)]}>{line}</span>)}
      </pre>
    )
  }, [text])
}
