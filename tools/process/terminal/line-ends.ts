const WAIT_MS = 5
/** Moves the cursor down and keeps its column. */
const INDEX = '\x1bD'

/**
 * A terminal turns each LF into CR LF. This turns it back, so that masks, logs and the person's own
 * terminal get what the program wrote. A bare LF comes from a full-screen program that has switched
 * that off, and must not gain a CR on the person's terminal either.
 */
export class LineEnds {
  /** Runs while a CR waits to see whether an LF follows. */
  private timer: NodeJS.Timeout | undefined
  private endsInReturn = false

  constructor(private readonly pass: (chunk: Buffer) => void) {}

  write(chunk: Buffer): void {
    let text = chunk.toString('latin1')
    if (this.timer || (this.endsInReturn && text.startsWith('\n'))) text = `\r${text}`
    clearTimeout(this.timer)
    this.endsInReturn = text.endsWith('\r')
    this.timer = this.endsInReturn ? setTimeout(() => this.flush(), WAIT_MS) : undefined
    if (this.endsInReturn) text = text.slice(0, -1)
    const restored = text.replace(/(?<!\r)\n/g, INDEX).replaceAll('\r\n', '\n')
    if (restored) this.pass(Buffer.from(restored, 'latin1'))
  }

  flush(): void {
    if (!this.timer) return
    clearTimeout(this.timer)
    this.timer = undefined
    this.pass(Buffer.from('\r'))
  }
}
