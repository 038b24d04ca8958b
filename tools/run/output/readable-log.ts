import { hasControls, lastState, ReadableText } from '../../base/terminal-text/readable-text.js'
import type { Redactor } from '../../policy/redaction/redactor.js'
import type { OwnStreams } from '../../process/own-streams.js'
import type { StreamName } from '../../process/tree.js'
import type { LogSummary, RunLog } from '../../state/run-log.js'

/** A line that is being redrawn reaches the file this often. */
const DRAFT_MS = 100
/** The control characters that no text holds, on a terminal or off it. */
// eslint-disable-next-line no-control-regex
const BINARY = /[\0\x03-\x06\x10-\x1a\x1c-\x1f]/

/** Logs redacted output as text: its colours, and the last state of each line. */
export class ReadableLog {
  private readonly text: ReadableText
  private readonly binary = new Set<StreamName>()
  private isMarked = false
  private timer: NodeJS.Timeout | undefined

  constructor(
    private readonly log: RunLog,
    private readonly redactor: Redactor,
    /** Set if the output comes through a terminal. */
    private readonly columns?: () => number,
  ) {
    const takeBack = (which: 'finished' | 'unfinished'): string =>
      log.takeBack(which).toString('latin1')
    this.text = new ReadableText({ columns, takeBack })
  }

  write(stream: StreamName, chunk: Buffer): void {
    if (chunk.includes(0)) this.binary.add(stream)
    if (this.text.passes(chunk)) return this.log.write(chunk)
    const bytes = chunk.toString('latin1')
    if (!this.columns && (this.binary.has(stream) || BINARY.test(bytes))) {
      this.endDrawing()
      return this.log.write(chunk)
    }
    if (this.columns && !this.isMarked && bytes.includes('\x1b')) {
      this.isMarked = true
      this.log.markTerminalColours()
    }
    const { text, redrawn } = this.text.write(bytes)
    if (text !== '') this.log.write(redrawn ? this.maskAgain(text) : Buffer.from(text, 'latin1'))
    if (redrawn) this.timer ??= setTimeout(() => this.showDraft(), DRAFT_MS).unref()
  }

  /** For a step's line, which must not draw over its label or over the lines of other steps. */
  drawAlone(line: string): string {
    if (!hasControls(line) || BINARY.test(line)) return line
    const ended = `${line}\n`
    const drawn = lastState(ended, { columns: this.columns && (() => Infinity) })
    return drawn === ended ? line : this.redactor.bytes(drawn.replace(/\n([^\n]*)$/, '$1'))
  }

  /** What is written next goes below all that has been drawn. */
  endDrawing(): void {
    clearTimeout(this.timer)
    const hadDraft = this.text.isDrawing || this.timer !== undefined
    this.timer = undefined
    const rest = this.text.end()
    if (rest !== '' || hadDraft) this.log.write(this.maskAgain(rest))
  }

  summary(): LogSummary {
    if (this.timer) this.showDraft()
    return this.log.summary()
  }

  close(): LogSummary {
    this.endDrawing()
    return this.log.close()
  }

  private showDraft(): void {
    clearTimeout(this.timer)
    this.timer = undefined
    this.log.showDraft(this.maskAgain(this.text.draft))
  }

  /** Drawing can put the halves of a secret side by side. */
  private maskAgain(text: string): Buffer {
    return Buffer.from(this.redactor.bytes(text), 'latin1')
  }
}

/** Only a run whose output is shown on a terminal gets one of its own, of the same width. */
export function terminalWidthOf(streams?: OwnStreams): (() => number) | undefined {
  const shown = (['stdout', 'stderr'] as const).find((name) => streams?.[name] === 'terminal')
  return shown && (() => process[shown].columns || Infinity)
}
