/* eslint-disable no-control-regex */
const RESET = '\x1b[0m'
const COLOUR = /(\x1b\[[\d;:]*m)/
const STARTS_WITH_RESET = /^\x1b\[0*[;m]/
/** A program that never resets its colours would otherwise make a style without end. */
const MOST_STYLE_LENGTH = 96

interface Stretch {
  /** The colour codes in force. */
  style: string
  text: string
}

/** The style that is in force after one more colour code. */
export function restyled(style: string, code: string): string {
  if (code === RESET) return ''
  if (STARTS_WITH_RESET.test(code)) return /[1-9]/.test(code) ? code : ''
  if (style === '') return code
  const longer = style.replace(code, '') + code
  if (longer.length <= MOST_STYLE_LENGTH) return longer
  return longer.slice(Math.max(0, longer.indexOf('\x1b', longer.length - MOST_STYLE_LENGTH)))
}

/** One line that is being drawn. Each UTF-16 unit counts as a column. */
export class Row {
  /** The bytes that the row was read from, for as long as nothing has changed it. */
  #source: string | undefined
  #stretches: Stretch[] = []
  #width = 0
  /** The style that those bytes leave in force. */
  readonly lastStyle: string = ''

  /** `bytes` has one character for each byte, and no codes but colours. */
  constructor(bytes = '') {
    if (bytes === '') return
    for (const [index, part] of decode(bytes.replace(/\r$/, '')).split(COLOUR).entries()) {
      if (index % 2 === 1) this.lastStyle = restyled(this.lastStyle, part)
      else this.write(this.#width, part, this.lastStyle)
    }
    this.#source = bytes
  }

  get width(): number {
    return this.#width
  }

  write(column: number, text: string, style: string): void {
    if (text === '') return
    this.#source = undefined
    if (column < this.#width) return this.splice(column, text.length, text, style)
    if (column > this.#width) {
      this.#stretches.push({ style: '', text: ' '.repeat(column - this.#width) })
    }
    const last = this.#stretches.at(-1)
    if (last?.style === style) last.text += text
    else this.#stretches.push({ style, text })
    this.#width = column + text.length
  }

  erase(from: number, to: number): void {
    this.splice(from, to - from, to < this.#width ? ' '.repeat(to - from) : '')
  }

  /** Puts `text` in the place of `count` columns. What follows them moves. */
  splice(column: number, count: number, text: string, style = ''): void {
    if (column >= this.#width) return
    const parts = [...this.#between(0, column), { style, text }]
    parts.push(...this.#between(column + count, this.#width))
    this.#source = undefined
    this.#stretches = []
    this.#width = 0
    for (const part of parts) this.write(this.#width, part.text, part.style)
  }

  toBytes(): string {
    if (this.#source !== undefined) return this.#source
    let line = ''
    let current = ''
    for (const { style, text } of this.#stretches) {
      line += (style.startsWith(current) ? style.slice(current.length) : RESET + style) + text
      current = style
    }
    // Programs blank a line with spaces.
    let end = line.length
    while (line[end - 1] === ' ') end--
    return Buffer.from(line.slice(0, end) + (current && RESET)).toString('latin1')
  }

  #between(from: number, to: number): Stretch[] {
    const found: Stretch[] = []
    let at = 0
    for (const { style, text } of this.#stretches) {
      if (at >= to) break
      if (at + text.length > from) {
        found.push({ style, text: text.slice(Math.max(0, from - at), to - at) })
      }
      at += text.length
    }
    return found
  }
}

export function decode(bytes: string): string {
  return /[\x80-\xff]/.test(bytes) ? Buffer.from(bytes, 'latin1').toString() : bytes
}
