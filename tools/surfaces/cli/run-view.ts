import { once } from 'node:events'
import type { RunEvent } from '../../api/events.js'
import { LAUNCHER } from '../../catalog/paths.js'
import type { Approver } from '../../define/approval.js'
import type { Progress } from '../../define/context.js'
import { READER_CLOSED } from '../../define/failure.js'
import type { Result } from '../../define/result.js'
import type { OwnStreams } from '../../process/own-streams.js'
import type { Flood } from '../../process/terminal/flood.js'
import type { StreamName } from '../../process/tree.js'
import { HeldEvents } from './held-events.js'
import { complain, oneLine, paint, print, printJson } from './output.js'
import { RecentOutput } from './recent-output.js'
import { WorkflowView } from './workflow-view.js'

const CLEAR_LINE = '\r\x1b[2K'

interface Finishing {
  isWorkflow: boolean
  isScript?: boolean
  offerResume?: boolean
}

/** For a run whose output is not shown: what it asks on /dev/tty still is. */
export function showPrompts({ terminal }: OwnStreams): (event: RunEvent) => void {
  return (event) => (event.type === 'screen' ? terminal?.write(event.chunk) : undefined)
}

/** Shows a run to a person: its output as it comes, then its data or its error. */
export class RunView {
  private hasPrinted = false
  private isMidLine = false
  private showsProgress = false
  private readerHasGone = false
  /** Services that were all up have nothing to resume. */
  private wasReady = false

  private isAsking = 0
  private held: HeldEvents | undefined
  private keyboardTakers = 0
  private readonly printed = new RecentOutput()
  private readonly onScreen = new RecentOutput()
  private readonly flood: Flood | undefined
  private readonly draining: Partial<Record<StreamName, Promise<void>>> = {}
  private workflow: WorkflowView | undefined

  constructor(
    private readonly root: string,
    private readonly streams?: OwnStreams,
  ) {
    this.flood = streams?.terminal?.flood
    process.stdout.once('error', this.noteReaderGone)
  }

  readonly onEvent = (event: RunEvent): void | Promise<void> => {
    if (this.held) return this.held.add(event)
    if (event.type !== 'output' || event.path) this.flood?.end()
    this.clearProgress()
    if (event.type === 'keyboard') this.keyboardTakers += event.isTaken ? 1 : -1
    if (event.type === 'screen') {
      this.workflow?.clear()
      this.isMidLine = event.chunk.at(-1) !== 0x0a
      return this.streams?.terminal?.write(event.chunk)
    }
    if (event.path || event.type === 'step') {
      // The tree would draw over a question, or over a line that is not finished.
      this.workflow ??= new WorkflowView(
        this.root,
        this.write,
        () => this.isAsking > 0 || this.keyboardTakers > 0 || this.isMidLine,
      )
      return this.workflow.add(event)
    }
    this.workflow?.clear()
    if (event.type === 'progress') return this.showProgress(event.progress)
    if (event.type === 'keyboard') return
    if (event.stream === 'stdout') this.printed.add(event.chunk)
    if (process[event.stream].isTTY) this.onScreen.add(event.chunk)
    this.hasPrinted ||= event.stream === 'stdout'
    // A workflow's view draws between the writes.
    const flood = this.workflow ? undefined : this.flood
    return this.write(
      event.stream,
      flood?.bytesFor(process[event.stream], event.chunk) ?? event.chunk,
    )
  }

  readonly onReady = (): void => {
    this.wasReady = true
    this.workflow?.followLines()
  }

  /** Says which of several actions comes next. */
  announce(text: string): void {
    this.flood?.end()
    complain(`${this.isMidLine ? '\n' : ''}ops: ${text}`)
    this.isMidLine = false
  }

  /** Leaves the terminal to `approve` while it asks. */
  whileAsking(approve: Approver): Approver {
    return async (request) => {
      this.flood?.end()
      this.clearProgress()
      this.workflow?.clear()
      if (this.isMidLine && process.stderr.isTTY) void this.write('stderr', Buffer.from('\n'))
      this.isAsking++
      const held = (this.held ??= new HeldEvents())
      try {
        return await approve(request)
      } finally {
        if (--this.isAsking === 0) {
          this.held = undefined
          held.passTo(this.onEvent)
        }
      }
    }
  }

  async finish(
    result: Result,
    { isWorkflow, isScript = false, offerResume = true }: Finishing,
  ): Promise<void> {
    const { error, logFile, actionId, runId } = result
    this.flood?.end()
    this.clearProgress()
    await this.workflow?.finish(result)
    if (!isWorkflow) this.printData(result, isScript)
    if (!error || this.lostItsReader(result)) return
    process.stderr.write(
      `${this.isMidLine ? '\n' : ''}${paint('red', error.code, process.stderr)} `,
    )
    const message = process.stderr.isTTY
      ? this.onScreen.withoutRepeatIn(error.message)
      : error.message
    complain(logFile ? `${message}\nThe whole log: ${logFile}` : message)
    if (isWorkflow && offerResume && this.workflow && !this.wasReady) {
      complain(
        `To go on from here, with the same inputs: ${LAUNCHER} run ${actionId} --resume ${runId}`,
      )
    }
  }

  /** Whether the run ended because nothing took its stdout any more. */
  lostItsReader({ error }: Result): boolean {
    if (error?.code !== 'CANCELLED') return false
    return this.readerHasGone || error.message === READER_CLOSED.message
  }

  /** Leaves the screen at the start of a line, for a process that goes on to other runs. */
  close(): void {
    this.flood?.end()
    this.clearProgress()
    this.workflow?.close()
    if (this.isMidLine) process.stderr.write('\n')
    process.stdout.off('error', this.noteReaderGone)
  }

  private readonly noteReaderGone = (): void => void (this.readerHasGone = true)

  private readonly write = (name: StreamName, chunk: Buffer): void | Promise<void> => {
    this.isMidLine = chunk.at(-1) !== 0x0a
    if (this.readerHasGone || process[name].write(chunk)) return
    // One wait for all the steps that are held up.
    return (this.draining[name] ??= once(process[name], 'drain')
      .then(ignore, ignore)
      .then(() => void delete this.draining[name]))
  }

  private printData({ data, exitCode, error }: Result, isScript: boolean): void {
    // When a command ended the run, its output is the data, and has been shown.
    const isOutput = exitCode !== null || (error !== null && !isScript)
    if (data === null || data === '' || (isOutput && this.hasShown(data, isScript))) return
    if (this.isMidLine && this.hasPrinted) print('')
    if (typeof data === 'string') print(data.replace(/\n$/, ''))
    else printJson(data)
  }

  /** Where stderr is merged into stdout, a script may have printed only its log. */
  private hasShown(data: Result['data'], isScript: boolean): boolean {
    if (!isScript || !this.streams?.together || typeof data !== 'string') return this.hasPrinted
    return (
      this.printed.whole()?.includes(data.trimEnd().split('\n').at(-1) ?? '') ?? this.hasPrinted
    )
  }

  private showProgress({ message = '', current, total }: Progress): void {
    const counter =
      current === undefined ? '' : `[${current}${total === undefined ? '' : `/${total}`}]`
    const text = oneLine(`${counter} ${message}`)
    const { stderr } = process
    if (!stderr.isTTY || this.isMidLine) return void stderr.write(`${text}\n`)
    // Wrapping is off meanwhile, since only one row can be cleared.
    stderr.write(`\x1b[?7l${paint('dim', text, stderr)}\x1b[?7h`)
    this.showsProgress = true
  }

  private clearProgress(): void {
    if (this.showsProgress) process.stderr.write(CLEAR_LINE)
    this.showsProgress = false
  }
}

function ignore(): void {}
