import { withinDeadline } from '../../base/deadline.js'
import { compilePattern } from '../../base/pattern.js'
import { byteOffsets, decodeLine } from './decode-line.js'
import type { Bytes, Span } from './spans.js'

const DEADLINE_MS = 500
/**
 * One deadline covers about this many bytes, so that a large text is not mistaken for a slow
 * pattern.
 */
const BATCH_BYTES = 128 * 1024

/** The user's regular expressions, each applied to each line. */
export class ConfigPatterns {
  /**
   * The pattern that ran out of time. Once it is set, no text can be checked, so all is withheld.
   */
  slow: string | undefined
  readonly #patterns: { source: string; pattern: RegExp }[]

  constructor(sources: readonly string[]) {
    this.#patterns = sources.map((source) => ({ source, pattern: compilePattern(source) }))
  }

  /** The spans in each text. Starting a deadline is slow, so many small texts share one. */
  find(texts: readonly Bytes[]): Span[][] | undefined {
    const found = texts.map((): Span[] => [])
    if (this.#patterns.length === 0) return found
    let batch: Line[] = []
    let size = 0
    for (const [index, text] of texts.entries()) {
      const spans = found[index] ?? []
      let start = 0
      for (const bytes of text.includes('\r') ? text.split(/[\r\n]/) : text.split('\n')) {
        if (bytes !== '') batch.push({ bytes, text: decodeLine(bytes), start, spans })
        start += bytes.length + 1
        size += bytes.length
        if (size < BATCH_BYTES) continue
        this.#run(batch)
        batch = []
        size = 0
      }
    }
    this.#run(batch)
    return this.slow === undefined ? found : undefined
  }

  #run(lines: readonly Line[]): void {
    if (this.slow !== undefined || lines.length === 0) return
    let running = this.#patterns[0]?.source
    const finished = withinDeadline(DEADLINE_MS, () => {
      for (const { source, pattern } of this.#patterns) {
        running = source
        if (!matchLines(pattern, lines)) return false
      }
      return true
    })
    if (!finished) this.slow = running
  }
}

interface Line {
  bytes: Bytes
  text: string
  start: number
  spans: Span[]
}

/** Returns false if the pattern's backtracking overflows the stack before the deadline comes. */
function matchLines(pattern: RegExp, lines: readonly Line[]): boolean {
  try {
    for (const line of lines) matchLine(pattern, line)
    return true
  } catch {
    return false
  }
}

function matchLine(pattern: RegExp, { bytes, text, start, spans }: Line): void {
  let offsets: number[] | undefined
  pattern.lastIndex = 0
  for (let match; (match = pattern.exec(text));) {
    const end = pattern.lastIndex
    if (end === match.index) {
      pattern.lastIndex += (text.codePointAt(end) ?? 0) > 0xffff ? 2 : 1
      continue
    }
    if (text.length !== bytes.length) offsets ??= byteOffsets(bytes)
    spans.push([start + (offsets?.[match.index] ?? match.index), start + (offsets?.[end] ?? end)])
  }
}
