import { stripVTControlCharacters } from 'node:util'
import { withoutOverwritten } from '../../process/describe-exit.js'

const MOST_BYTES = 256 * 1024
const PROMPT_LINES = 10

/** The end of what a run has printed. */
export class RecentOutput {
  private readonly chunks: Buffer[] = []
  private size = 0
  private isWhole = true

  add(chunk: Buffer): void {
    this.chunks.push(chunk)
    this.size += chunk.length
    while (this.size > MOST_BYTES && this.chunks.length > 1) {
      this.size -= this.chunks.shift()?.length ?? 0
      this.isWhole = false
    }
  }

  keepLastLines(): void {
    const kept = this.lastLines()
    this.isWhole &&= kept.length === this.size
    this.chunks.splice(0, Infinity, kept)
    this.size = kept.length
  }

  /** Undefined if it was too much to hold. */
  whole(): Buffer | undefined {
    return this.isWhole && this.size > 0 ? Buffer.concat(this.chunks) : undefined
  }

  /** An error's message quotes a command's last lines. This drops them if they were printed last. */
  withoutRepeatIn(message: string): string {
    const plain = (text: string): string =>
      stripVTControlCharacters(withoutOverwritten(text)).trimEnd()
    const printed = plain(Buffer.concat(this.chunks).toString())
    const [first = '', ...lines] = message.split('\n')
    for (let count = lines.length; count > 0 && first.endsWith(':'); count--) {
      const quoted = plain(lines.slice(0, count).join('\n'))
      if (!quoted || !printed.endsWith(quoted)) continue
      return [first.replace(/:$/, '.'), ...lines.slice(count)].join('\n')
    }
    return message
  }

  /** Enough to answer a question that the run has asked. */
  lastLines(): Buffer {
    const lines = Buffer.concat(this.chunks).toString('latin1').split('\n')
    return Buffer.from(lines.slice(-PROMPT_LINES).join('\n'), 'latin1')
  }
}
