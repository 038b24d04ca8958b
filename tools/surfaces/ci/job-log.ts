import { once } from 'node:events'
import type { EventListener } from '../../api/events.js'
import { StepLines } from '../../api/events.js'
import { inertGroup } from '../../github/workflow-commands.js'
import { duration, oneLine } from '../cli/output.js'

/**
 * A group of the job's log in which nothing is a workflow command. All of it goes to stdout: the
 * runner reads stderr apart, so a line there could arrive after the group has ended.
 */
export class JobLog {
  private readonly group: { start: string; end: string }
  private readonly steps = new StepLines((_, chunk) => this.write(chunk))
  private isMidLine = false
  private draining: Promise<void> | undefined

  constructor(title: string) {
    this.group = inertGroup(title)
    process.stdout.write(this.group.start)
  }

  readonly onEvent: EventListener = (event) => {
    const prefix = event.path ? `[${event.path.join(' > ')}] ` : ''
    if (event.path) this.steps.add(event)
    else if (event.type === 'output') this.write(event.chunk)
    if (event.type === 'progress') {
      const { message = '', current, total } = event.progress
      const counter = [current, total].filter((number) => number !== undefined).join('/')
      this.line(prefix + oneLine(`${counter} ${message}`))
    } else if (event.type === 'step' && event.status !== 'waiting') {
      const time = event.durationMs === undefined ? '' : ` in ${duration(event.durationMs)}`
      this.line(`${prefix}${event.status}${time}${event.note ? ` (${event.note})` : ''}`)
    }
    return this.draining
  }

  line(text: string): void {
    this.write(Buffer.from(`${this.isMidLine ? '\n' : ''}${text}\n`))
  }

  end(): void {
    this.line(this.group.end.trimEnd())
  }

  private write(chunk: Buffer): void {
    if (chunk.length === 0) return
    this.isMidLine = chunk.at(-1) !== 0x0a
    if (process.stdout.write(chunk)) return
    const resume = (): void => (this.draining = undefined)
    this.draining ??= once(process.stdout, 'drain').then(resume, resume)
  }
}
