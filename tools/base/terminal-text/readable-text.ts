/* eslint-disable no-control-regex */
import { AFTER_ESC, unfinishedEscapeAt, withoutEscapes } from './escapes.js'
import { Screen, type Lines } from './screen.js'

/** What can change text that was already written. All before it is only added. */
const REDRAWS =
  /\r(?!\r?\n)|[\x07\x08\x0e\x0f]|\x1b(?:\[(?:[\d;]*[@A-HJPX`dfsu]|[12]K|\?(?:47|104[79])[hl])|[78cM])/g
const TOKEN = new RegExp(String.raw`[^\x07\x08\n\r\x0e\x0f\x1b]+|\x1b${AFTER_ESC}|[^]`, 'y')
const CONTROLS = '\x07\x08\r\x0e\x0f\x1b'
const NO_COLOUR = String.raw`\x1b(?!\[[\d;:]*m)${AFTER_ESC}`
const DROPPED = new RegExp(NO_COLOUR, 'g')
const DROPPED_ON_TERMINAL = new RegExp(String.raw`\r|${NO_COLOUR}`, 'g')
const UNFINISHED_END = /(?:\r{1,2}|[\xc2-\xf4]|[\xe0-\xf4][\x80-\xbf]|[\xf0-\xf4][\x80-\xbf]{2})$/

/** Takes back the last line that was given out, with its line break if it has one. */
type TakeBack = (which: 'finished' | 'unfinished') => string

export interface ReadableOptions {
  /** The width of the terminal that the output came from. Left out, CRLF is the program's own. */
  columns?: () => number
  takeBack?: TakeBack
}

/**
 * Turns output into the text that it leaves on a terminal: colours, and the last state of each
 * line. Texts have one character for each byte.
 */
export class ReadableText {
  readonly #lines: NewLines
  readonly #columns: () => number
  /** Most output draws nothing, and so needs none. */
  #screen: Screen | undefined
  readonly #dropped: RegExp
  /** The start of a code, a character or a CRLF. */
  #waiting = ''

  constructor({ columns, takeBack = () => '' }: ReadableOptions = {}) {
    this.#lines = new NewLines(takeBack)
    this.#columns = columns ?? (() => Infinity)
    this.#dropped = columns ? DROPPED_ON_TERMINAL : DROPPED
  }

  /** Whether `text` needs no work, and may be added to what was given out as it is. */
  passes(text: string | Buffer): boolean {
    return !this.isDrawing && this.#waiting === '' && !hasControls(text)
  }

  get isDrawing(): boolean {
    return this.#screen?.isOpen ?? false
  }

  /** The rows that are still being drawn. They follow all that was given out. */
  get draft(): string {
    return this.#screen?.toBytes() ?? ''
  }

  /** Gives out new text. Where something was `redrawn`, pieces that came apart may now touch. */
  write(more: string): { text: string; redrawn: boolean } {
    const all = this.#waiting + more
    const cutOff = UNFINISHED_END.exec(all.slice(-3))?.[0].length ?? 0
    const text = all.slice(0, Math.min(unfinishedEscapeAt(all), all.length - cutOff))
    this.#waiting = all.slice(text.length)
    let redrawn = false
    for (let at = 0; at < text.length;) {
      if (!this.isDrawing) at = this.#addUntilRedraw(text, at)
      if (at === text.length) break
      at = this.#draw(this.#screen!, text, at)
      redrawn = true
    }
    return { text: this.#lines.drain(), redrawn }
  }

  /** Gives out the rest. Writing may go on afterwards. */
  end(): string {
    this.#screen?.close()
    const rest = hasControls(this.#waiting) ? '' : this.#waiting
    this.#waiting = ''
    return this.#lines.drain() + rest
  }

  #addUntilRedraw(text: string, from: number): number {
    REDRAWS.lastIndex = from
    let end = REDRAWS.exec(text)?.index ?? text.length
    // A bell may be the end of a link or a title.
    if (text[end] === '\x07') end = from + unfinishedEscapeAt(text.slice(from, end))
    this.#lines.add(text.slice(from, end).replace(this.#dropped, ''))
    if (end < text.length) (this.#screen ??= new Screen(this.#lines, this.#columns)).open()
    return end
  }

  #draw(screen: Screen, text: string, from: number): number {
    TOKEN.lastIndex = from
    for (let token; screen.isOpen && (token = TOKEN.exec(text)?.[0]);) {
      if (token === '\n') screen.newLine()
      else if (CONTROLS.includes(token.charAt(0))) screen.obey(token)
      else screen.print(token)
    }
    // A sticky pattern that fails starts again at 0.
    return TOKEN.lastIndex || text.length
  }
}

export function hasControls(text: string | Buffer): boolean {
  for (const control of CONTROLS) if (text.includes(control)) return true
  return false
}

/** The last state of each line of a whole output, with its colours. */
export function lastState(bytes: string, options?: ReadableOptions): string {
  const readable = new ReadableText(options)
  return readable.write(bytes).text + readable.end()
}

/** A whole output with no escape codes and no carriage returns. Mask the result again. */
export function plainText(text: string): string {
  if (!hasControls(text)) return text
  const drawn = lastState(Buffer.from(text).toString('latin1'), { columns: () => Infinity })
  return withoutEscapes(Buffer.from(drawn, 'latin1').toString())
}

/** The lines of one write. Older ones are taken back from where they went. */
class NewLines implements Lines {
  readonly #takeBack: TakeBack
  #pieces: string[] = []

  constructor(takeBack: TakeBack) {
    this.#takeBack = takeBack
  }

  add(text: string): void {
    if (text !== '') this.#pieces.push(text)
  }

  takeUnfinished(): string {
    let line = ''
    for (let piece; (piece = this.#pieces.pop()) !== undefined;) {
      const start = piece.lastIndexOf('\n') + 1
      line = piece.slice(start) + line
      if (start === 0) continue
      this.add(piece.slice(0, start))
      return line
    }
    return this.#takeBack('unfinished') + line
  }

  takeFinished(): string | undefined {
    const last = this.#pieces.pop()
    if (last === undefined) {
      const line = this.#takeBack('finished')
      return line === '' ? undefined : line.slice(0, -1)
    }
    this.add(last.slice(0, -1))
    return this.takeUnfinished()
  }

  drain(): string {
    return this.#pieces.splice(0).join('')
  }
}
