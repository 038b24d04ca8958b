import { FormIndex } from './form-index.js'
import { toBytes, type Bytes, type Span } from './spans.js'
import { formsOf, isWeakValue, MIN_VALUE_LENGTH, partsOf } from './value-forms.js'

export interface Found {
  spans: Span[]
  /** Where a tail starts that could begin a value; the end of the text if there is none. */
  tail: number
}

const AFTER_FULL_LINE = /(?<=[\w+/-]{64})/y
/** Where JSON.parse fails, it quotes the ten characters to either side. */
const JSON_SCRAP =
  /(?<=Unexpected token )'[^]{1,4}', \.{0,3}"[^]{1,120}?"\.{0,3}(?= is not valid JSON)/g

/** The values that a run must not show, in all their spellings. */
export class KnownValues {
  /**
   * Values too short or plain to mask everywhere. They are masked only after a secret-looking key.
   */
  readonly weak = new Set<Bytes>()
  readonly #strong: string[] = []
  readonly #index: FormIndex
  #heads: { index: FormIndex; values: Bytes[] } | undefined

  constructor(values: readonly string[]) {
    const spellings = new Set<string>()
    for (const value of values) {
      for (const part of partsOf(value)) {
        if (isWeakValue(part)) this.weak.add(toBytes(part))
        else this.#strong.push(part)
      }
      // White space around a value changes its encodings, so the whole value is a spelling too. Not
      // so with leading white space: a stream would then hold back every space at its end.
      if (!isWeakValue(value) && value === value.trimStart()) spellings.add(value)
    }
    for (const part of this.#strong) spellings.add(part)
    const forms = [...spellings].flatMap(formsOf).filter((form) => !/[ \t\r\n]$/.test(form))
    this.#index = new FormIndex(forms)
  }

  /**
   * Searches from `from` on. The text before that is read only for the length of the first line.
   */
  find(text: Bytes, from = 0): Found {
    if (this.#strong.length === 0) return { spans: [], tail: text.length }
    const written = this.#search(text.slice(from), (at) => from + at)
    const unwrapped = this.#searchUnwrapped(text, from)
    if (!unwrapped) return written
    return {
      spans: written.spans.concat(unwrapped.spans),
      tail: Math.min(written.tail, unwrapped.tail),
    }
  }

  /** Each stretch that is the start of a known value, and long enough to tell something of it. */
  findStarts(text: Bytes): Span[] {
    if (!this.#heads) {
      const values = this.#strong.map(toBytes)
      const index = new FormIndex(values.map((value) => value.slice(0, MIN_VALUE_LENGTH)))
      this.#heads = { index, values }
    }
    const { index, values } = this.#heads
    return index.find(text).flatMap(([start]) =>
      values.flatMap((value): Span[] => {
        let length = 0
        while (length < value.length && text[start + length] === value[length]) length++
        const isTelling = !isWeakValue(value.slice(0, length)) || length > value.length / 2
        const isStart = length >= MIN_VALUE_LENGTH && length < value.length
        return isStart && isTelling ? [[start, start + length]] : []
      }),
    )
  }

  /** What Node has cut out of a text for an error's message, if it is part of a known value. */
  findScraps(text: Bytes): Span[] {
    if (!text.includes(' is not valid JSON')) return []
    const isPart = (piece: Bytes): boolean =>
      this.#strong.some((value) => toBytes(value).includes(piece))
    return [...text.matchAll(JSON_SCRAP)].flatMap(({ 0: scrap, index }): Span[] => {
      for (let at = 0; at + MIN_VALUE_LENGTH <= scrap.length; at++) {
        if (isPart(scrap.slice(at, at + MIN_VALUE_LENGTH))) return [[index, index + scrap.length]]
      }
      return []
    })
  }

  /** Whether `text` is the start of a known value in its plain, unencoded form. */
  startsValue(text: Bytes): boolean {
    return this.#strong.some((value) => toBytes(value.slice(0, text.length)).startsWith(text))
  }

  /**
   * Whether the number holds a known value, even one that lost leading zeros or last digits when it
   * was parsed.
   */
  hasNumber(number: number): boolean {
    if (this.#index.find(String(number)).length > 0) return true
    return this.#strong.some((value) => Number(value) === number)
  }

  #search(text: Bytes, place: (at: number) => number): Found {
    return {
      spans: this.#index.find(text).map(([start, end]) => [place(start), place(end - 1) + 1]),
      tail: place(this.#index.tailStart(text)),
    }
  }

  /** Wrapping can break an encoded value anywhere, so search the lines joined up again. */
  #searchUnwrapped(text: Bytes, from: number): Found | undefined {
    const lines: Line[] = [{ joinedAt: 0, writtenAt: from }]
    let joined = ''
    let position = from
    for (const [start, end] of findWraps(text, from)) {
      joined += text.slice(position, start)
      position = end
      lines.push({ joinedAt: joined.length, writtenAt: position })
    }
    if (lines.length === 1) return undefined
    return this.#search(joined + text.slice(position), (at) => writtenPlace(lines, at))
  }
}

/** The line breaks that follow a full line of base64. */
function findWraps(text: Bytes, from: number): Span[] {
  const wraps: Span[] = []
  // A last CR may be the first half of a line break.
  const lines = text.endsWith('\r') ? `${text}\n` : text
  for (let end = from - 1; (end = lines.indexOf('\n', end + 1)) !== -1;) {
    let start = end
    while (start > end - 2 && lines[start - 1] === '\r') start--
    AFTER_FULL_LINE.lastIndex = start
    if (!AFTER_FULL_LINE.test(lines)) continue
    wraps.push([Math.max(from, start), Math.min(end + 1, text.length)])
  }
  return wraps
}

interface Line {
  joinedAt: number
  writtenAt: number
}

function writtenPlace(lines: readonly Line[], at: number): number {
  let low = 0
  let high = lines.length - 1
  while (low < high) {
    const middle = (low + high + 1) >>> 1
    if ((lines[middle]?.joinedAt ?? 0) <= at) low = middle
    else high = middle - 1
  }
  const line = lines[low]
  return line ? line.writtenAt + at - line.joinedAt : at
}
