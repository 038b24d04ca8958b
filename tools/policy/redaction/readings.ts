/* eslint-disable no-control-regex */
import { ESCAPE } from '../../base/terminal-text/escapes.js'
import type { Bytes, Span } from './spans.js'

/** The codes after which text goes on in another row, or at the start of its own. */
const LINE_BREAKING = String.raw`\x1b\[(?:[\d;]*[ABEFHdf]|[01]?G)`
const BREAKS_LINE = new RegExp(LINE_BREAKING)
/** A return of the cursor, or a code that is neither a colour, an erased end of line nor a string. */
const REDRAW = /\r(?!\r?\n)|\x1b(?:\[[0-?]*[@-JL-ln-~]|[78M])/
const REDRAW_NEXT = new RegExp(String.raw`(?:\x1b\[[\d;:]*[mK]| ){0,200}(?:${REDRAW.source})`, 'y')
/** Most output has none of these, and one search spares it three. */
const BEYOND_COLOURS = /\r(?!\n)|\x1b(?!\[[\d;:]*[mK])/
const STRING_CONTENT = /\x1b[\]PX^_]([^\x07\x1b\r\n]*)/g
const BACKSPACES = /[\b]+/g

/** A stretch of the source that a reading holds, from `at` on. */
interface Kept {
  at: number
  start: number
  end: number
}

/** One way to read terminal output. A match in `text` can be traced to the bytes that made it. */
export class Reading {
  readonly text: Bytes
  readonly #source: Reading | undefined
  readonly #findKept: (() => Iterator<Kept, void>) | undefined
  readonly #kept: Kept[] = []
  #finding: Iterator<Kept, void> | undefined

  /** Most texts hold no secret, so what is kept is worked out only as far as a match needs. */
  constructor(text: Bytes, source?: Reading, findKept?: () => Iterator<Kept, void>) {
    this.text = text
    this.#source = source
    this.#findKept = findKept
  }

  /** The stretches of the output that make up these. The codes between them are not included. */
  trace(spans: Span[]): Span[] {
    if (!this.#source) return spans
    return this.#source.trace(spans.flatMap((span) => this.#piecesOf(span)))
  }

  #piecesOf([from, to]: Span): Span[] {
    const kept = this.#keptUpTo(to)
    let low = 0
    for (let high = kept.length - 1; low < high;) {
      const middle = (low + high + 1) >>> 1
      if ((kept[middle]?.at ?? 0) <= from) low = middle
      else high = middle - 1
    }
    const pieces: Span[] = []
    for (let next; (next = kept[low++]) && next.at < to;) {
      const start = next.start + Math.max(0, from - next.at)
      const end = Math.min(next.end, next.start + to - next.at)
      if (start < end) pieces.push([start, end])
    }
    return pieces
  }

  #keptUpTo(position: number): Kept[] {
    this.#finding ??= this.#findKept?.()
    while ((this.#kept.at(-1)?.at ?? 0) < position) {
      const next = this.#finding?.next().value
      if (!next) break
      this.#kept.push(next)
    }
    return this.#kept
  }
}

/** The readings of one text. Where two would be alike, they are the same object. */
export interface Readings {
  /** Byte for byte. */
  raw: Reading
  /** Without escape codes. */
  joined: Reading
  /** Without escape codes, but with a line break where the cursor leaves its line. */
  lines: Reading
  /** Those for rules that work within a line: `lines`, links and titles, and corrected typing. */
  byLine: Reading[]
  /** Without escape codes, and without what backspaces took back. */
  corrected: Reading
  /** Whether the cursor moves, other than to the next line. */
  isRedrawn: boolean
}

export function readingsOf(text: Bytes): Readings {
  const raw = new Reading(text)
  const hasCodes = text.includes('\x1b')
  const joined = hasCodes ? withoutCodes(raw, false) : raw
  const isComplex = (hasCodes || text.includes('\r')) && BEYOND_COLOURS.test(text)
  const lines = isComplex && BREAKS_LINE.test(text) ? withoutCodes(raw, true) : joined
  // Binary output is full of backspaces, and nobody typed it.
  const corrected = text.includes('\b') && !text.includes('\0') ? withoutErased(joined) : joined
  const byLine = [lines]
  if (corrected !== joined) byLine.push(corrected)
  if (isComplex && text.search(STRING_CONTENT) !== -1) byLine.push(stringsOf(raw))
  return { raw, joined, lines, byLine, corrected, isRedrawn: isComplex && REDRAW.test(text) }
}

/**
 * Whether the program goes on to draw elsewhere, with nothing more shown after `position`. A last
 * CR leaves that open, since an LF may follow.
 */
export function redrawAfter(text: Bytes, position: number): 'yes' | 'no' | 'open' {
  REDRAW_NEXT.lastIndex = position
  if (!REDRAW_NEXT.test(text)) return 'no'
  return /^\r{1,2}$/.test(text.slice(REDRAW_NEXT.lastIndex - 1)) ? 'open' : 'yes'
}

function withoutCodes(raw: Reading, breaksLines: boolean): Reading {
  const { text } = raw
  const broken = breaksLines ? text.replace(new RegExp(LINE_BREAKING, 'g'), '\n') : text
  return new Reading(broken.replace(ESCAPE, ''), raw, function* () {
    let at = 0
    let start = 0
    for (let end; (end = text.indexOf('\x1b', start)) !== -1;) {
      ESCAPE.lastIndex = end
      ESCAPE.test(text)
      const next = ESCAPE.lastIndex
      // Others use the pattern while this waits.
      ESCAPE.lastIndex = 0
      if (end > start) yield { at, start, end }
      at += end - start + (breaksLines && BREAKS_LINE.test(text.slice(end, next)) ? 1 : 0)
      start = next
    }
    yield { at, start, end: text.length }
  })
}

function stringsOf(raw: Reading): Reading {
  const kept: Kept[] = []
  let text = ''
  for (const { 1: content = '', index } of raw.text.matchAll(STRING_CONTENT)) {
    kept.push({ at: text.length, start: index + 2, end: index + 2 + content.length })
    text += `${content}\n`
  }
  return new Reading(text, raw, () => kept.values())
}

function withoutErased(source: Reading): Reading {
  const kept: Kept[] = []
  let at = 0
  let start = 0
  for (const { 0: backspaces, index: end } of source.text.matchAll(BACKSPACES)) {
    kept.push({ at, start, end })
    at = Math.max(0, at + end - start - backspaces.length)
    start = end + backspaces.length
    while ((kept.at(-1)?.at ?? -1) >= at) kept.pop()
    const last = kept.at(-1)
    if (last) last.end = last.start + at - last.at
  }
  kept.push({ at, start, end: source.text.length })
  const text = kept.map(({ start, end }) => source.text.slice(start, end)).join('')
  return new Reading(text, source, () => kept.values())
}
