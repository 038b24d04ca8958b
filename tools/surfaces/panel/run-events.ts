import { basename } from 'node:path'
import { StepLines, type RunEvent } from '../../api/events.js'
import type { Masks } from '../../api/masks.js'
import { hasControls } from '../../base/terminal-text/readable-text.js'
import type { StreamName } from '../../process/tree.js'
import { drawnText } from './drawn.js'
import { Ends } from './ends.js'
import type { Output, RunView, StepView } from './protocol.js'

const STDERR_BYTES = 16 * 1024
const LONGEST_PROGRESS = 1000

type Heard = Pick<RunView, 'progress' | 'steps' | 'output' | 'stderr' | 'stderrOmittedBytes'>

/** Keeps what a page needs of a run's events, in a fixed amount of memory for its output. */
export class RunEvents {
  private readonly output = new Ends()
  private readonly stderr = new Ends(0, STDERR_BYTES)
  private readonly steps = new Map<string, StepView>()
  private progress: RunView['progress'] = null
  private readonly stepLines = new StepLines(
    (stream, chunk) => this.write(stream, chunk),
    (line) => this.drawAlone(line),
  )

  constructor(private readonly masks: () => Masks) {}

  hear(event: RunEvent): void {
    if (event.path) this.stepLines.add(event)
    else if (event.type === 'output') this.write(event.stream, event.chunk)

    if (event.type === 'progress') {
      const { message = '' } = event.progress
      const isLong = message.length > LONGEST_PROGRESS
      this.progress = isLong
        ? { ...event.progress, message: `${message.slice(0, LONGEST_PROGRESS)}…` }
        : event.progress
    } else if (event.type === 'step') {
      const { status, uses, needs, durationMs, error, logFile, note, path = [] } = event
      const runId = logFile ? basename(logFile, '.log') : undefined
      const step = { status, uses, needs, durationMs, error, logFile, note, runId, path: [...path] }
      this.steps.set(JSON.stringify(path), step)
    }
  }

  view(): Heard {
    const stderr = this.drawn(this.stderr.view())
    return {
      progress: this.progress,
      steps: [...this.steps.values()],
      output: this.drawn(this.output.view()),
      stderr: stderr.head + stderr.tail,
      stderrOmittedBytes: stderr.omittedBytes,
    }
  }

  private drawn({ head, omittedBytes, tail }: Output): Output {
    const masks = this.masks()
    return { head: drawnText(head, masks), omittedBytes, tail: drawnText(tail, masks) }
  }

  /** A step's line must not draw over its label, or over the lines of other steps. */
  private drawAlone(bytes: string): string {
    if (!hasControls(bytes)) return bytes
    const line = Buffer.from(bytes, 'latin1').toString()
    return Buffer.from(drawnText(line, this.masks())).toString('latin1')
  }

  private write(stream: StreamName, chunk: Buffer): void {
    this.output.add(chunk)
    if (stream === 'stderr') this.stderr.add(chunk)
  }
}
