import { decode, restyled, Row } from './row.js'

// eslint-disable-next-line no-control-regex
const COLOUR = /^\x1b\[[\d;:]*m/
/** The cursor reaches this many rows, more than a terminal is high. */
const MOST_ROWS = 200
/** A code can name any column, and a row is padded up to it. */
const MOST_PADDING = 1000
/** A row is ended at this width, so that drawing on it stays quick. */
const MOST_WIDTH = 16 * 1024

/** Where the lines go that are no longer being drawn. Texts have one character for each byte. */
export interface Lines {
  add(text: string): void
  /** Takes back what follows the last line break. */
  takeUnfinished(): string
  /** Takes back the last whole line, if it is still in reach. */
  takeFinished(): string | undefined
}

/**
 * The rows at the end of an output that a program is drawing on. Unlike a terminal, it keeps what
 * was there when the whole screen is cleared, and it keeps a wrapped line in one piece.
 */
export class Screen {
  readonly #lines: Lines
  readonly #columns: () => number
  #rows: Row[] = []
  #row = 0
  #column = 0
  /** The column at which the cursor's part of a wrapped line starts. */
  #left = 0
  #style = ''
  /** The first row is the top of the terminal, as it is after a clear. */
  #hasTop = false
  #saved: { row: Row; column: number; left: number; bottom?: Row } | undefined

  constructor(lines: Lines, columns: () => number) {
    this.#lines = lines
    this.#columns = columns
  }

  get isOpen(): boolean {
    return this.#rows.length > 0
  }

  /** Starts drawing, at the end of the last line. */
  open(): void {
    const row = new Row(this.#lines.takeUnfinished())
    this.#rows = [row]
    this.#row = 0
    this.#style = row.lastStyle
    this.#advanceTo(row.width)
  }

  /** Hands over every row. */
  close(): void {
    this.#lines.add(this.toBytes())
    this.#rows = []
    this.#hasTop = false
  }

  toBytes(): string {
    let count = this.#rows.length
    while (count > this.#row + 1 && this.#rows[count - 1]?.width === 0) count--
    return this.#rows
      .slice(0, count)
      .map((row) => row.toBytes())
      .join('\n')
  }

  print(bytes: string): void {
    if (this.#column > MOST_WIDTH) this.#startPage()
    const text = decode(bytes)
    this.#current.write(this.#column, text, this.#style)
    this.#advanceTo(this.#column + text.length)
  }

  /** Closes the screen once the cursor is below all that was drawn. */
  newLine(): void {
    const isAtEnd = this.#row === this.#rows.length - 1
    this.#moveDown(1)
    this.#column = this.#left
    if (!isAtEnd || this.#hasTop || this.#left > 0) return
    this.close()
    this.#lines.add(this.#style)
  }

  /** Obeys a control character or an escape code. One that draws nothing is dropped. */
  obey(code: string): void {
    if (code === '\x1b[K') this.#eraseInRow(0)
    else if (code === '\r') this.#column = this.#left
    else if (code === '\b') this.#toColumn(this.#column - this.#left - 1)
    else if (COLOUR.test(code)) this.#style = restyled(this.#style, code.replace('\x0f', ''))
    else if (code[1] === '[') this.#obeySequence(code.replace('\x0f', ''))
    else if (code[1] === '7') this.#save()
    else if (code[1] === '8') this.#restore()
    else if (code[1] === 'M') this.#moveUp(1)
    else if (code[1] === 'c') this.#clear()
  }

  #obeySequence(code: string): void {
    const final = code[code.length - 1]
    const parameters = code.slice(2, -1)
    if (/^\?(?:47|104[79])$/.test(parameters)) {
      return final === 'h' ? this.#clear() : this.#startPage()
    }
    if (!/^[\d;:]*$/.test(parameters)) return
    const [first = 0, second = 0] = parameters.split(';').map((digits) => parseInt(digits) || 0)
    const count = Math.min(first || 1, MOST_PADDING)
    if (final === 'E' || final === 'F') this.#column = this.#left
    switch (final) {
      case 'A':
      case 'F':
        return this.#moveUp(count)
      case 'B':
      case 'E':
        return this.#moveDown(count)
      case 'C':
        return this.#toColumn(this.#column - this.#left + count)
      case 'D':
        return this.#toColumn(this.#column - this.#left - count)
      case 'G':
      case '`':
        return this.#toColumn(count - 1)
      case 'H':
      case 'f':
        return this.#jump(count - 1, second - 1)
      case 'd':
        return this.#jump(count - 1, this.#column - this.#left)
      case 'J':
        return this.#eraseRows(first)
      case 'K':
        return this.#eraseInRow(first)
      case 'X':
        return this.#current.erase(this.#column, this.#column + count)
      case 'P':
        return this.#current.splice(this.#column, count, '')
      case '@':
        return this.#current.splice(this.#column, 0, ' '.repeat(count))
      case 's':
        return this.#save()
      case 'u':
        return this.#restore()
    }
  }

  get #current(): Row {
    return (this.#rows[this.#row] ??= new Row())
  }

  #advanceTo(column: number): void {
    this.#column = column
    this.#left = this.#startOfLastPart(column)
  }

  #startOfLastPart(width: number): number {
    return width === 0 ? 0 : width - 1 - ((width - 1) % this.#columns())
  }

  #toColumn(column: number): void {
    const last = Math.min(this.#columns() - 1, this.#current.width + MOST_PADDING)
    this.#column = this.#left + Math.max(0, Math.min(column, last))
  }

  #moveUp(count: number): void {
    const column = this.#column - this.#left
    for (let left = Math.min(count, MOST_ROWS); left > 0; left--) {
      if (this.#left > 0) this.#left = Math.max(0, this.#left - this.#columns())
      else if (this.#row > 0 || this.#reopenLine()) {
        this.#row--
        this.#left = this.#startOfLastPart(this.#current.width)
      }
    }
    this.#column = this.#left + column
  }

  #reopenLine(): boolean {
    const isAtTop = this.#hasTop || this.#rows.length >= MOST_ROWS
    const line = isAtTop ? undefined : this.#lines.takeFinished()
    if (line === undefined) return false
    this.#rows.unshift(new Row(line))
    this.#row++
    return true
  }

  #moveDown(count: number): void {
    const column = this.#column - this.#left
    for (let left = Math.min(count, MOST_ROWS); left > 0; left--) {
      const next = this.#left + this.#columns()
      this.#left = next < this.#current.width ? next : 0
      if (this.#left === 0) this.#rows[++this.#row] ??= new Row()
    }
    this.#column = this.#left + column
    for (; this.#rows.length > MOST_ROWS; this.#row--) {
      this.#lines.add(`${this.#rows.shift()?.toBytes()}\n`)
      this.#hasTop = false
    }
  }

  #jump(row: number, column: number): void {
    if (!this.#hasTop && row === 0) this.#clear()
    if (!this.#hasTop) {
      // Nothing tells which row is meant, so it becomes a new one, and no line is lost.
      if (this.#saved) this.#saved.bottom ??= this.#rows.at(-1)
      this.#row = this.#rows.length - 1
    }
    const target = this.#hasTop ? Math.min(row, MOST_ROWS - 1) : this.#rows.length - 1
    while (this.#rows.length <= target) this.#rows.push(new Row())
    this.#row = target
    if (!this.#hasTop && this.#current.width > 0) {
      this.#left = this.#startOfLastPart(this.#current.width)
      this.#moveDown(1)
    }
    this.#left = 0
    this.#toColumn(column)
  }

  #eraseInRow(mode: number): void {
    const end = mode === 1 ? this.#column + 1 : this.#left + this.#columns()
    this.#current.erase(mode === 0 ? this.#column : this.#left, end)
  }

  #eraseRows(mode: number): void {
    const isHome = this.#hasTop && this.#row === 0 && this.#column === 0
    if (mode === 2 || (mode === 0 && isHome)) return this.#clear()
    if (mode !== 0) return
    this.#current.erase(this.#column, Infinity)
    this.#rows.length = this.#row + 1
  }

  #clear(): void {
    this.#startPage()
    this.#hasTop = true
  }

  /** Hands over the rows that hold text, and goes on below them. */
  #startPage(): void {
    const count = this.#rows.findLastIndex((row) => row.width > 0) + 1
    for (const row of this.#rows.slice(0, count)) this.#lines.add(`${row.toBytes()}\n`)
    this.#rows = [new Row()]
    this.#row = this.#column = this.#left = 0
    this.#hasTop = false
  }

  #save(): void {
    this.#saved = { row: this.#current, column: this.#column, left: this.#left }
  }

  #restore(): void {
    if (!this.#saved) return
    const { row, column, left, bottom } = this.#saved
    const index = this.#rows.indexOf(row)
    if (index === -1) return
    // What was drawn far away and then left is a status bar, such as that of apt.
    if (bottom) this.#rows.length = Math.max(index, this.#rows.indexOf(bottom)) + 1
    this.#row = index
    this.#column = column
    this.#left = left
  }
}
