const WAIT_MS = 5
const CR = 0x0d
const LF = 0x0a
const RETURN = Buffer.of(CR)
const NOTHING = Buffer.alloc(0)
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
    // An LF is not bare if its CR has been passed on already.
    const isAfterReturn = this.timer !== undefined || (this.endsInReturn && chunk[0] === LF)
    const bytes = Buffer.concat([isAfterReturn ? RETURN : NOTHING, chunk])
    clearTimeout(this.timer)
    this.endsInReturn = bytes.at(-1) === CR
    this.timer = this.endsInReturn ? setTimeout(() => this.flush(), WAIT_MS) : undefined
    const restored = restore(this.endsInReturn ? bytes.subarray(0, -1) : bytes)
    if (restored.length > 0) this.pass(restored)
  }

  flush(): void {
    if (!this.timer) return
    clearTimeout(this.timer)
    this.timer = undefined
    this.pass(RETURN)
  }
}

/** In place, since all of a command's output comes through here. */
function restore(bytes: Buffer): Buffer {
  // A string is searched with less work for each call than a buffer.
  const text = bytes.toString('latin1')
  let length = 0
  let start = 0
  for (let end = -1; (end = text.indexOf('\n', end + 1)) !== -1; start = end) {
    if (text.charCodeAt(end - 1) !== CR) {
      return Buffer.from(
        text.replace(/(\r?)\n/g, (_, cr) => (cr ? '\n' : INDEX)),
        'latin1',
      )
    }
    bytes.copyWithin(length, start, end - 1)
    length += end - 1 - start
  }
  bytes.copyWithin(length, start)
  return bytes.subarray(0, length + text.length - start)
}
