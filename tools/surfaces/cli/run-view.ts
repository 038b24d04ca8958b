import { once } from 'node:events'
import type { RunEvent } from '../../api/events.js'
import { LAUNCHER } from '../../catalog/paths.js'
import type { Approver } from '../../define/approval.js'
import type { Progress } from '../../define/context.js'
import type { Result } from '../../define/result.js'
import type { StreamName } from '../../process/tree.js'
import { complain, oneLine, paint, print, printJson } from './output.js'
import { WorkflowView } from './workflow-view.js'

const CLEAR_LINE = '\r\x1b[2K'

/** Shows a run to a person: its output as it comes, then its data or its error. */
export class RunView {
  private hasPrinted = false
  private isMidLine = false
  private showsProgress = false
  private readerHasGone = false

  private isAsking = 0
  private readonly draining: Partial<Record<StreamName, Promise<void>>> = {}
  private workflow: WorkflowView | undefined

  constructor(private readonly root: string) {
    process.stdout.once('error', () => (this.readerHasGone = true))
  }

  readonly onEvent = (event: RunEvent): void | Promise<void> => {
    this.clearProgress()
    if (event.path || event.type === 'step') {
      // The tree would draw over a question, or over a line that is not finished.
      this.workflow ??= new WorkflowView(
        this.root,
        this.write,
        () => this.isAsking > 0 || this.isMidLine,
      )
      return this.workflow.add(event)
    }
    this.workflow?.clear()
    if (event.type === 'progress') return this.showProgress(event.progress)
    this.hasPrinted ||= event.stream === 'stdout'
    return this.write(event.stream, event.chunk)
  }

  /** Leaves the terminal to `approve` while it asks. */
  whileAsking(approve: Approver): Approver {
    return async (request) => {
      this.clearProgress()
      this.workflow?.clear()
      this.isAsking++
      try {
        return await approve(request)
      } finally {
        this.isAsking--
      }
    }
  }

  async finish(
    result: Result,
    { isWorkflow, offerResume = true }: { isWorkflow: boolean; offerResume?: boolean },
  ): Promise<void> {
    const { error, logFile, actionId, runId } = result
    this.clearProgress()
    await this.workflow?.finish(result)
    if (!isWorkflow) this.printData(result)
    if (!error || (error.code === 'CANCELLED' && this.readerHasGone)) return
    process.stderr.write(
      `${this.isMidLine ? '\n' : ''}${paint('red', error.code, process.stderr)} `,
    )
    complain(logFile ? `${error.message}\nThe whole log: ${logFile}` : error.message)
    if (isWorkflow && offerResume && this.workflow) {
      complain(
        `To go on from here: ${LAUNCHER} run ${actionId} --resume ${runId}, with the same inputs`,
      )
    }
  }

  private readonly write = (name: StreamName, chunk: Buffer): void | Promise<void> => {
    this.isMidLine = chunk.at(-1) !== 0x0a
    if (this.readerHasGone || process[name].write(chunk)) return
    // One wait for all the steps that are held up.
    return (this.draining[name] ??= once(process[name], 'drain')
      .then(ignore, ignore)
      .then(() => void delete this.draining[name]))
  }

  private printData({ data, exitCode }: Result): void {
    // When a command ended the run, its output is the data, and has been shown.
    if (data === null || data === '' || (exitCode !== null && this.hasPrinted)) return
    if (this.isMidLine && this.hasPrinted) print('')
    if (typeof data === 'string') print(data.replace(/\n$/, ''))
    else printJson(data)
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
