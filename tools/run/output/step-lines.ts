import type { StreamName } from '../../process/tree.js'
import type { RunEvent } from '../model/events.js'

const LONGEST_WAITING_LINE = 64 * 1024

/** Turns the events of steps that run side by side into whole lines, each with its step's name. */
export class StepLines {
  private readonly unfinished = new Map<string, string>()

  constructor(
    private readonly write: (stream: StreamName, chunk: Buffer) => void,
    /** Changes a line before it gets its label. */
    private readonly prepare: (line: string) => string = (line) => line,
  ) {}

  add(event: RunEvent): void {
    const label = `[${event.path?.join(' > ')}] `
    if (event.type === 'output') {
      // As latin1, so that any bytes pass unchanged.
      this.addText(event.stream, label, event.chunk.toString('latin1'))
    } else if (event.type === 'step' && event.status !== 'waiting' && event.status !== 'running') {
      for (const stream of ['stdout', 'stderr'] as const) {
        if (this.unfinished.get(stream + label)) this.addText(stream, label, '\n')
        this.unfinished.delete(stream + label)
      }
    }
  }

  private addText(stream: StreamName, label: string, text: string): void {
    const lines = ((this.unfinished.get(stream + label) ?? '') + text).split('\n')
    const rest = (lines.at(-1)?.length ?? 0) > LONGEST_WAITING_LINE ? '' : lines.pop()
    this.unfinished.set(stream + label, rest ?? '')
    if (lines.length > 0) {
      const joined = lines.map(this.prepare).join(`\n${label}`)
      this.write(stream, Buffer.from(`${label}${joined}\n`, 'latin1'))
    }
  }
}
