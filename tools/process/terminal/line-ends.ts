const WAIT_MS = 5
const CR = 0x0d
const LF = 0x0a
const RETURN = Buffer.of(CR)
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
    clearTimeout(this.timer)
    this.endsInReturn = chunk.at(-1) === CR
    this.timer = this.endsInReturn ? setTimeout(() => this.flush(), WAIT_MS) : undefined
    const bytes = isAfterReturn ? Buffer.concat([RETURN, chunk]) : chunk
    const restored = withoutReturns(this.endsInReturn ? bytes.subarray(0, -1) : bytes)
    if (restored.length > 0) this.pass(restored)
  }

  flush(): void {
    if (!this.timer) return
    clearTimeout(this.timer)
    this.timer = undefined
    this.pass(RETURN)
  }
}

/** As a terminal would pass it on. */
export function withReturns(bytes: Buffer): Buffer {
  const result = Buffer.allocUnsafe(2 * bytes.length)
  const [from, to] = [viewOf(bytes), viewOf(result)]
  let added = 0
  for (let at = 0; (at = copyLine(from, to, at, added)) < bytes.length; at++) {
    result[at + added++] = CR
    result[at + added] = LF
  }
  return result.subarray(0, bytes.length + added)
}

function withoutReturns(bytes: Buffer): Buffer {
  const result = Buffer.allocUnsafe(bytes.length)
  const [from, to] = [viewOf(bytes), viewOf(result)]
  let removed = 0
  for (let at = 0; (at = copyLine(from, to, at, -removed)) < bytes.length; at++) {
    if (bytes[at - 1] !== CR) {
      const text = bytes.toString('latin1').replace(/(\r?)\n/g, (_, cr) => (cr ? '\n' : INDEX))
      return Buffer.from(text, 'latin1')
    }
    result[at - ++removed] = LF
  }
  return result.subarray(0, bytes.length - removed)
}

/**
 * Copies from `at` up to the next LF, moved by `shift`, and gives the place of that LF. All of a
 * command's output comes through here, and eight bytes at a time is twice as fast as a search and a copy.
 */
function copyLine(from: DataView, to: DataView, at: number, shift: number): number {
  const length = from.byteLength
  for (; at + 8 <= length; at += 8) {
    const first = from.getInt32(at, true)
    const second = from.getInt32(at + 4, true)
    if (holdsLf(first) | holdsLf(second)) break
    to.setInt32(at + shift, first, true)
    to.setInt32(at + shift + 4, second, true)
  }
  for (; at < length && from.getUint8(at) !== LF; at++) to.setUint8(at + shift, from.getUint8(at))
  return at
}

/** Not zero if one of the four bytes is an LF. */
function holdsLf(four: number): number {
  const zeroAtLf = four ^ 0x0a0a0a0a
  return ((zeroAtLf - 0x01010101) | 0) & ~zeroAtLf & 0x80808080
}

function viewOf({ buffer, byteOffset, length }: Buffer): DataView {
  return new DataView(buffer, byteOffset, length)
}
