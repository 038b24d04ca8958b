import { open } from 'node:fs/promises'
import type { Output } from './protocol.js'

const HEAD_BYTES = 16 * 1024
const TAIL_BYTES = 48 * 1024
const NEWLINE = 0x0a
const LONGEST_CUT_LINE = 2048

/** The start and the end of a stream, in a fixed amount of memory. */
export class Ends {
  private readonly bytes: Buffer
  private kept = 0
  private size = 0

  constructor(
    private readonly headBytes = HEAD_BYTES,
    private readonly tailBytes = TAIL_BYTES,
  ) {
    this.bytes = Buffer.alloc(headBytes + tailBytes)
  }

  add(chunk: Buffer): void {
    const { bytes, headBytes } = this
    const copied = chunk.copy(bytes, this.kept)
    this.kept += copied
    this.size += chunk.length
    const rest = chunk.subarray(Math.max(copied, chunk.length - this.tailBytes))
    if (rest.length === 0) return
    bytes.copyWithin(headBytes, headBytes + rest.length)
    rest.copy(bytes, bytes.length - rest.length)
  }

  view(): Output {
    return endsOf(this.bytes.subarray(0, this.kept), this.headBytes, this.size)
  }
}

export async function readEnds(path: string): Promise<Output> {
  const file = await open(path)
  try {
    const { size } = await file.stat()
    const bytes = Buffer.alloc(Math.min(size, HEAD_BYTES + TAIL_BYTES))
    const head = Math.min(size, HEAD_BYTES)
    const tail = bytes.length - head
    await file.read(bytes, 0, head, 0)
    await file.read(bytes, head, tail, size - tail)
    return endsOf(bytes, head, size)
  } finally {
    await file.close()
  }
}

/** `bytes` is all of `size`, or lacks the middle at `gapAt`. */
function endsOf(bytes: Buffer, gapAt: number, size: number): Output {
  if (bytes.length === size) return { head: bytes.toString(), omittedBytes: 0, tail: '' }
  // Between lines where one is near, so that no colour code or character is cut in two.
  const before = bytes.subarray(0, gapAt).lastIndexOf(NEWLINE) + 1
  const after = bytes.indexOf(NEWLINE, gapAt) + 1
  const end = gapAt - before < LONGEST_CUT_LINE ? before : gapAt
  const start = after > 0 && after - gapAt < LONGEST_CUT_LINE ? after : gapAt
  const head = bytes.toString('utf8', 0, end).replace(/\uFFFD$/, '')
  const tail = bytes.toString('utf8', start).replace(/^\uFFFD{1,3}/, '')
  // Bytes that are not UTF-8 grow when decoded.
  return { head, omittedBytes: Math.max(1, size - Buffer.byteLength(head + tail)), tail }
}
