import { Failure } from '../../define/failure.js'
import { Capture } from '../capture.js'

/**
 * Where zx keeps a stream of a command. Its own store holds everything, and decodes each chunk
 * alone, which breaks a character that straddles two. This one is capped and reads as one chunk.
 */
export class OutputStore {
  readonly capture = new Capture()
  /**
   * Always 0: zx reads `length` only to end the log with a newline, which would alter the output.
   */
  readonly length = 0

  push(chunk: Buffer | string): number {
    this.capture.add(typeof chunk === 'string' ? Buffer.from(chunk) : chunk)
    return 0
  }

  reduce<Value>(combine: (sum: Value, chunk: Buffer) => Value, initial: Value): Value {
    return combine(initial, this.whole())
  }

  join(): string {
    return this.whole().toString()
  }

  *[Symbol.iterator](): Iterator<Buffer> {
    const bytes = this.whole()
    if (bytes.length > 0) yield bytes
  }

  private whole(): Buffer {
    if (!this.capture.cut) return this.capture.bytes()
    throw new Failure(
      'LIMIT_EXCEEDED',
      'The script read the output of a command that printed more than 10 MB. ' +
        'Send it to a file, or filter it in the command',
    )
  }
}
