import { pipeline } from 'node:stream/promises'
import { codeOf } from '../../../../base/errors.js'

/** Prints no faster than the reader reads, and stops when the reader has gone. */
export async function printStream(source: Iterable<string> | AsyncIterable<Buffer>): Promise<void> {
  try {
    await pipeline(source, process.stdout, { end: false })
  } catch (error) {
    if (codeOf(error) !== 'EPIPE') throw error
  }
}
