import { isDeepStrictEqual } from 'node:util'
import type { Progress } from '../../define/context.js'
import type { Redactor } from '../../policy/redaction/redactor.js'
import type { OwnStreams } from '../../process/own-streams.js'
import type { OutputListener, StreamName } from '../../process/tree.js'
import { RunLog, type LogSummary } from '../../state/run-log.js'
import type { EventListener } from '../model/events.js'
import type { Outcome } from '../model/outcome.js'
import { isTopRun, type Run } from '../model/run.js'
import { MASKED_STDOUT, MaskWatch } from './mask-watch.js'
import { ReadableLog, terminalWidthOf } from './readable-log.js'
import { StepLines } from './step-lines.js'

/** The one way out of a run. What goes through it is redacted, then logged and passed on. */
export class RunOutput {
  private readonly log: ReadableLog | undefined
  private readonly streams = new Map<StreamName, ReturnType<Redactor['stream']>>()
  private readonly stepLines = new StepLines(
    (stream, chunk) => this.log?.write(stream, chunk),
    (line) => this.log?.drawAlone(line) ?? line,
  )
  private pending: void | Promise<void> = undefined
  private isMidLine = false
  private maskWatch: MaskWatch | undefined

  constructor(
    root: string,
    private readonly run: Pick<Run, 'identity' | 'action' | 'emit' | 'inherited'>,
    private readonly redactor: Redactor,
    { mostLogBytes, streams }: { mostLogBytes?: number; streams?: OwnStreams },
  ) {
    if (run.action.interactive) return
    const { runId } = run.identity
    this.log = new ReadableLog(
      new RunLog(root, runId, mostLogBytes),
      redactor,
      terminalWidthOf(streams),
    )
  }

  readonly write: OutputListener = (stream, raw) => {
    const redacting =
      this.streams.get(stream) ??
      this.redactor.stream((chunk) => {
        if (stream === 'stdout') this.maskWatch?.add('after', chunk)
        this.pending = this.forward({ type: 'output', stream, chunk })
      })
    if (stream === 'stdout') this.maskWatch?.add('before', raw)
    this.streams.set(stream, redacting)
    this.pending = undefined
    redacting.write(raw)
    return this.pending
  }

  /** For the events of a child run, which its own output has redacted. */
  readonly forward: EventListener = (event) => {
    if (event.path) this.stepLines.add(event)
    else if (event.type === 'output') {
      this.log?.write(event.stream, event.chunk)
      this.isMidLine = event.chunk.at(-1) !== 0x0a
    }
    return this.run.emit(event)
  }

  progress({ message, current, total }: Progress): void {
    const count = (value: unknown): number | undefined =>
      typeof value === 'number' ? value : undefined
    // A script can send anything, and String() throws for some objects.
    const raw =
      typeof message === 'string' ? message : (JSON.stringify(message) as string | undefined)
    const text = raw && this.redactor.text(raw)
    void this.forward({
      type: 'progress',
      progress: { message: text, current: count(current), total: count(total) },
    })
  }

  /** For a stdout that a person keeps: the run ends with a warning if any of it was masked. */
  warnOfMasks(): void {
    this.maskWatch ??= new MaskWatch()
  }

  /** A line from ops itself. */
  note(text: string): void {
    this.flush()
    this.interject(text)
  }

  /** A note while the body still runs. It flushes nothing: held-back output may be half a secret. */
  interject(text: string): void {
    this.log?.endDrawing()
    void this.forward({
      type: 'output',
      stream: 'stderr',
      chunk: Buffer.from(`ops: ${this.redactor.text(text)}\n`),
    })
  }

  /** For the log alone: what is redacted already, and is shown in another way. */
  keep(text: string): void {
    this.log?.endDrawing()
    const lines = `${this.isMidLine ? '\n' : ''}${text.replace(/\n$/, '')}\n`
    this.isMidLine = false
    this.log?.write('stderr', Buffer.from(lines))
  }

  redactOutcome({ data, error, ...rest }: Outcome): Outcome {
    const { redactor } = this
    this.flush()
    const redacted = {
      ...rest,
      data: this.redactData(data, rest.cut),
      error: error && { ...error, message: redactor.text(error.message) },
    }
    // What a script returns is printed on the stdout of the call.
    const isPrinted = this.maskWatch && isTopRun(this.run) && !this.run.action.exec
    if (this.maskWatch?.hasMasked || (isPrinted && !isDeepStrictEqual(data, redacted.data))) {
      this.interject(MASKED_STDOUT)
    }
    if (redactor.slowPattern === undefined) return redacted
    // No text can be called clean any more, the run's own message included.
    const message =
      `The run ended ${error ? `with ${error.code}` : 'without an error'}, but its output is withheld: ` +
      `the pattern ${redactor.slowPattern} in the config's "redact" took too long. Simplify it.`
    return {
      ...rest,
      data: null,
      error: { code: error?.code ?? 'BAD_OUTPUT', message, retryable: false },
    }
  }

  summary(): LogSummary | undefined {
    return this.log?.summary()
  }

  close(): LogSummary | undefined {
    this.flush()
    return this.log?.close()
  }

  private redactData(data: Outcome['data'], cut: Outcome['cut']): Outcome['data'] {
    if (typeof data === 'string') return this.redactor.text(data, { cut })
    const isLines = this.run.action.outputFormat === 'lines' && Array.isArray(data)
    return isLines && data.every((line) => typeof line === 'string')
      ? this.redactor.lines(data)
      : this.redactor.json(data)
  }

  private flush(): void {
    for (const redacting of this.streams.values()) redacting.end()
    this.streams.clear()
  }
}
