import { withoutEscapes } from '../../base/terminal-text/escapes.js'
import { addPrivateKeys, type KeyState } from './private-keys.js'
import { readingsOf, redrawAfter, type Readings } from './readings.js'
import type { Rules } from './rules.js'
import { MASK, merge, nextIndex, showsNothing, type Bytes, type Span } from './spans.js'

const WAIT_MS = 50
/** An unfinished line is passed on once it is this long. */
const MAX_WAITING = 64 * 1024
/** When a long line is passed on in parts, patterns see this many bytes on each side of a cut. */
const CONTEXT = 8 * 1024
/**
 * A tail of at most this many bytes is nearly always the end of a prompt, not the start of a
 * secret.
 */
const SHORT_TAIL = 2
const WORD_END = /[\0- "']/g

type Reason = 'line' | 'length' | 'pause' | 'end'

/** Masks one stream. It keeps the start of the current line, so that a match can span two writes. */
export class RedactingStream {
  readonly #rules: Rules
  readonly #write: (chunk: Buffer) => void
  /**
   * Text that was passed on and is kept as context, then text that waits. The offsets below index
   * it.
   */
  #window: Bytes = ''
  #sent = 0
  /** The search for known values goes on from here: no unfinished one starts earlier. */
  #searched = 0
  /** The end of the last mask written, which may lie ahead of what is sent. */
  #maskedTo = -1
  /** A match that was still going at the end of the window, and may outgrow the context. */
  #open: Span | undefined
  #keyState: KeyState
  #timer: NodeJS.Timeout | undefined

  constructor(rules: Rules, write: (chunk: Buffer) => void) {
    this.#rules = rules
    this.#write = write
  }

  write(chunk: Buffer): void {
    for (let at = 0; at < chunk.length; at += MAX_WAITING) {
      const text = chunk.toString('latin1', at, at + MAX_WAITING)
      this.#window += text
      if (text.includes('\n') || text.includes('\r')) this.#release('line')
      if (this.#window.length - this.#sent >= MAX_WAITING) this.#release('length')
    }
    if (this.#sent === this.#window.length) return
    this.#timer ??= setTimeout(() => this.#release('pause'), WAIT_MS)
  }

  end(): void {
    this.#release('end')
  }

  #release(reason: Reason): void {
    clearTimeout(this.#timer)
    this.#timer = undefined
    const text = this.#window
    if (this.#sent === text.length) return
    const readings = readingsOf(text)
    const custom = this.#rules.findCustom([readings])?.[0]
    if (!custom) return this.#withhold()

    const known = this.#rules.findKnown(readings, this.#searched)
    const shapes = this.#rules.findPatterns(readings, this.#keyState).concat(custom)
    this.#followLongMatch(shapes)

    if (text.length - known.tail > MAX_WAITING) {
      // Only escape codes without end make a tail this long, and they must not fill the memory.
      for (const span of shownSpans(text, known.tail)) shapes.push(span)
      known.tail = known.shownTail = text.length
    }

    const limit = Math.max(this.#sent, this.#limit(reason, known))
    const output = this.#take(limit, shapes.concat(known.spans))
    this.#searched = Math.min(limit, known.tail)
    this.#forget(readings)
    if (output !== '') this.#write(Buffer.from(output, 'latin1'))
  }

  /** How far the window may be passed on. */
  #limit(reason: Reason, { tail, shownTail }: { tail: number; shownTail: number }): number {
    const text = this.#window
    if (reason === 'end') return text.length
    if (reason === 'length') return Math.min(tail, text.length - CONTEXT)
    if (reason === 'pause') {
      // The last bytes of an escape code can look like the start of a value too.
      const mayShow = tail === shownTail || text.length - tail <= SHORT_TAIL
      return mayShow && this.#isInnocent(shownTail) ? text.length : tail
    }
    let lineStart = text.length
    while (lineStart > 0 && !'\r\n'.includes(text.charAt(lineStart - 1))) lineStart--
    return Math.min(tail, lineStart)
  }

  /**
   * Whether a tail that could begin a known value may be shown during a pause. If the value does
   * follow, the rest of it is still masked.
   */
  #isInnocent(tail: number): boolean {
    if (tail === this.#window.length) return true
    // A full-screen program has finished its frame, and may write no more until a key is pressed.
    const end = shownSpans(this.#window, tail).at(-1)?.[1]
    if (end !== undefined && redrawAfter(this.#window, end) === 'yes') return true
    const text = withoutEscapes(this.#window.slice(tail)).replace(/[\r\n]/g, '')
    if (text.length > SHORT_TAIL) return false
    const insideWord = /[A-Za-z\d]/.test(withoutEscapes(this.#window.slice(0, tail)).slice(-1))
    return insideWord || !this.#rules.known.startsValue(text)
  }

  #followLongMatch(spans: Span[]): void {
    const { length } = this.#window
    if (this.#open) spans.push([this.#open[0], nextIndex(WORD_END, this.#window, this.#open[1])])
    this.#open = spans.find(([start, end]) => end === length && end - start > CONTEXT / 2)
  }

  #take(limit: number, spans: Span[]): Bytes {
    let output = ''
    let position = Math.max(this.#sent, this.#maskedTo)
    for (const [start, end] of merge(spans.filter(([start]) => start < limit))) {
      if (end <= position) continue
      const from = Math.max(start, position)
      const goesOn = this.#maskedTo >= 0 && showsNothing(this.#window.slice(this.#maskedTo, from))
      output += this.#window.slice(position, from) + (goesOn ? '' : MASK)
      position = this.#maskedTo = end
    }
    this.#sent = limit
    return output + this.#window.slice(position, limit)
  }

  /** Drops the start of the window, as far as no later match can need it. */
  #forget({ lines }: Readings): void {
    const earliest = Math.max(0, this.#searched - CONTEXT)
    const count = earliest + this.#window.slice(earliest, this.#searched).lastIndexOf('\n') + 1
    if (this.#keyState !== undefined || lines.text.includes('PRIVATE KEY')) {
      const forgotten = readingsOf(this.#window.slice(0, count)).lines.text
      this.#keyState = addPrivateKeys(forgotten, this.#keyState, [])
    }
    this.#window = this.#window.slice(count)
    this.#sent -= count
    this.#searched -= count
    this.#maskedTo = Math.max(-1, this.#maskedTo - count)
    this.#open &&= [this.#open[0] - count, this.#open[1] - count]
  }

  #withhold(): void {
    const lineBreak = this.#sent > 0 ? '\n' : ''
    this.#window = ''
    this.#sent = 0
    const notice = this.#rules.takeNotice()
    if (notice) this.#write(Buffer.from(`${lineBreak}${notice}\n`))
  }
}

/** The stretches from `from` on that are not escape codes. */
function shownSpans(text: Bytes, from: number): Span[] {
  const { joined } = readingsOf(text.slice(from))
  return joined.trace([[0, joined.text.length]]).map(([start, end]) => [from + start, from + end])
}
