import type { VNode } from 'preact'
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks'
import type { Output } from '../../protocol.js'
import { toLines, toSpans } from '../base/ansi.js'
import { count, formatBytes, shorten } from '../base/format.js'

const FIRST_LINES = 6
const LAST_LINES = 14
/**
 * Output up to this many lines is shown whole, since folding it would hide too few to be worth a
 * click.
 */
const MOST_UNFOLDED = 30
const LONGEST_FOLDED_LINE = 2000

interface Props {
  output: Output
  isLive?: boolean
  /** A sentence for when some of it is left out. */
  whereIsTheRest?: string
}

export function Log({
  output: { head, omittedBytes, tail },
  isLive,
  whereIsTheRest,
}: Props): VNode {
  const [isUnfolded, setUnfolded] = useState(false)
  const [start, end] = useMemo(
    () => (omittedBytes > 0 ? [toLines(head), toLines(tail)] : [toLines(head + tail), []]),
    [head, omittedBytes, tail],
  )
  const lines = [...start, ...end]
  const isFolded = !isUnfolded && lines.length > MOST_UNFOLDED
  const omitted = omittedBytes > 0 ? formatBytes(omittedBytes) : ''
  const hasLongLine = lines.some((line) => line.length > LONGEST_FOLDED_LINE)
  const clip = (part: string[]): string[] => part.map((line) => shorten(line, LONGEST_FOLDED_LINE))

  // The box scrolls to new output, unless the reader has scrolled up.
  const box = useRef<HTMLDivElement>(null)
  const isAtEnd = useRef(true)
  useLayoutEffect(() => {
    if (isLive && isAtEnd.current) box.current?.scrollTo({ top: box.current.scrollHeight })
  }, [head, tail, isLive])
  const onScroll = (): void => {
    const { scrollHeight, scrollTop, clientHeight } = box.current!
    isAtEnd.current = scrollHeight - scrollTop - clientHeight < 24
  }

  return (
    <div class="log" ref={box} tabIndex={0} onScroll={onScroll}>
      <Lines lines={isFolded ? clip(lines.slice(0, FIRST_LINES)) : start} />
      {isFolded && (
        <button type="button" class="fold" onClick={() => setUnfolded(true)}>
          Show {count(lines.length - FIRST_LINES - LAST_LINES, 'more line')}
          {hasLongLine && ', and long lines whole'}
          {omitted && ` (a further ${omitted} is left out)`}
        </button>
      )}
      {!isFolded && omitted && (
        <p class="fold">
          {omitted} left out. {whereIsTheRest}
        </p>
      )}
      <Lines lines={isFolded ? clip(lines.slice(-LAST_LINES)) : end} />
    </div>
  )
}

function Lines({ lines }: { lines: string[] }): VNode | null {
  const text = lines.join('\n')
  return useMemo(
    () =>
      text === '' ? null : (
        <pre>
          {toSpans(text).map((span) => (
            <span class={span.className} style={span.style}>
              {span.text}
            </span>
          ))}
        </pre>
      ),
    [text],
  )
}
