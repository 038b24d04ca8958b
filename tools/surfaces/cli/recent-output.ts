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

  /** Undefined if it was too much to hold. */
  whole(): Buffer | undefined {
    return this.isWhole && this.size > 0 ? Buffer.concat(this.chunks) : undefined
  }

  /** Enough to answer a question that the run has asked. */
  lastLines(): Buffer {
    const lines = Buffer.concat(this.chunks).toString('latin1').split('\n')
    return Buffer.from(lines.slice(-PROMPT_LINES).join('\n'), 'latin1')
  }
}
