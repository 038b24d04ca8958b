import { createReadStream, statSync } from 'node:fs'
import { join } from 'node:path'
import { pipeline } from 'node:stream/promises'
import type { RunEvent } from '../../api/events.js'
import { StepLines } from '../../api/events.js'
import type { Result } from '../../define/result.js'
import { complain, duration, oneLine, paint } from './output.js'
import { RecentOutput } from './recent-output.js'
import { FRAME_MS, StepTree, type StepState } from './step-tree.js'

/** The steps of a workflow: a live tree on a terminal, and lines with their step's name elsewhere. */
export class WorkflowView {
  private readonly tree = new StepTree()
  private isLive =
    Boolean(process.stdout.isTTY && process.stderr.isTTY) && process.env.TERM !== 'dumb'
  private readonly lines: StepLines
  private timer: NodeJS.Timeout | undefined
  /** Whether a frame is due. */
  private isMoving = true
  /** What the live tree keeps off the screen, by the step's title. */
  private readonly hidden = new Map<string, RecentOutput>()
  /** The step that takes what the person types, and so has the screen. */
  private asking: string | undefined
  private drawnLines = 0
  private pending: void | Promise<void> = undefined

  constructor(
    private readonly root: string,
    private readonly write: (stream: 'stdout' | 'stderr', chunk: Buffer) => void | Promise<void>,
    /** True while something else needs the terminal. */
    isCovered: () => boolean,
  ) {
    this.lines = new StepLines((stream, chunk) => void (this.pending = write(stream, chunk)))
    const draw = (): void => {
      const running = this.tree.leaves().filter(({ status }) => status === 'running')
      const isTaken = isCovered() || running.some(({ interactive }) => interactive)
      if (!isTaken) this.draw(this.tree.lines(Math.max(process.stderr.rows - 2, 2)))
      // Services that are up and silent cost no frames.
      this.isMoving = false
      if (isTaken || running.length > 0) this.askForFrame()
    }
    if (this.isLive) this.timer = setTimeout(draw, FRAME_MS).unref()
  }

  add(event: RunEvent): void | Promise<void> {
    const step = this.tree.update(event)
    this.askForFrame()
    if (this.isLive) return step && this.addLive(step, event)
    this.pending = undefined
    this.lines.add(event)
    if (step && event.type === 'progress') complain(`[${step.title}] ${oneLine(step.latest)}`)
    if (step && event.type === 'step' && step.status !== 'waiting') {
      complain(`[${step.title}] ${describe(step)}`)
    }
    return this.pending
  }

  clear(): void {
    if (this.drawnLines > 0) this.draw([])
    this.askForFrame()
  }

  close(): void {
    this.clear()
    clearTimeout(this.timer)
    this.timer = undefined
  }

  /** Services that are up have no more to show in a tree, and a person wants to read their logs. */
  followLines(): void {
    if (!this.isLive) return
    this.close()
    this.isLive = false
    process.stderr.write(`${this.tree.lines().join('\n')}\n`)
    for (const [title, output] of this.hidden) {
      this.lines.add({ type: 'output', stream: 'stdout', chunk: output.lastLines(), path: [title] })
    }
    this.hidden.clear()
  }

  async finish({ actionId, ok, durationMs }: Result): Promise<void> {
    this.close()
    const title = `${paint(ok ? 'green' : 'red', ok ? '✔' : '✖', process.stderr)} ${paint('bold', actionId, process.stderr)}`
    const summary = `${this.tree.summary()} in ${duration(durationMs)}`
    if (!this.isLive) return void process.stderr.write(`${actionId}: ${summary}\n`)
    for (const step of this.tree.leaves()) if (step.status === 'failed') await this.printLog(step)
    process.stderr.write(`${[`${title}  ${summary}`, ...this.tree.lines()].join('\n')}\n`)
  }

  private askForFrame(): void {
    if (!this.isMoving) this.timer?.refresh()
    this.isMoving = true
  }

  private addLive({ title }: StepState, event: RunEvent): void | Promise<void> {
    if (event.type === 'step') {
      if (event.interactive) this.clear()
      if (event.status === 'succeeded') this.hidden.get(title)?.keepLastLines()
    } else if (event.type === 'output') {
      const hidden = this.hidden.get(title) ?? new RecentOutput()
      this.hidden.set(title, hidden)
      hidden.add(event.chunk)
      if (this.asking === title) return this.write(event.stream, event.chunk)
    } else if (event.type === 'keyboard') {
      this.asking = event.isTaken ? title : undefined
      const question = this.hidden.get(title)?.lastLines()
      if (!event.isTaken) return
      this.clear()
      if (question?.length) return this.write('stdout', question)
    }
  }

  /** Long output comes from its file, since it is never held whole. */
  private async printLog({ title, logFile }: StepState): Promise<void> {
    const held = this.hidden.get(title)?.whole()
    const file = join(this.root, logFile ?? '')
    if (!logFile || !(held ?? statSync(file, { throwIfNoEntry: false })?.size)) return
    process.stderr.write(
      `${paint('red', `── ${title} `.padEnd(Math.min(process.stderr.columns, 72), '─'), process.stderr)}\n`,
    )
    const output = held ? [held] : createReadStream(file)
    await pipeline(output, process.stderr, { end: false }).catch(() => {})
    process.stderr.write('\n')
  }

  /** Wrapping is off meanwhile, so that each line takes exactly one row. */
  private draw(lines: string[]): void {
    // Row by row: clearing to the end of the screen makes tmux keep the old picture in its history.
    const erase = '\x1b[A\x1b[2K'.repeat(this.drawnLines)
    process.stderr.write(`\r${erase}\x1b[?7l${lines.map((line) => `${line}\n`).join('')}\x1b[?7h`)
    this.drawnLines = lines.length
  }
}

function describe({ status, durationMs, note }: StepState): string {
  if (status === 'running') return 'started'
  return `${status}${durationMs === undefined ? '' : ` in ${duration(durationMs)}`}${note ? ` (${note})` : ''}`
}
