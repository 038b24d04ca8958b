import type { Bytes } from './spans.js'

export const REUSED_BYTES = 256 * 1024

let reused: Buffer | undefined
/** The text that `reused` holds. Several searches read each text. */
let held: Bytes = ''

/**
 * One read of four bytes is much faster than four reads of a string. The view is valid only until
 * the next call. Its buffer is reused, because allocating one for each piece of a stream takes
 * longer than a search.
 */
export function viewOf(text: Bytes): DataView {
  if (text.length > REUSED_BYTES) {
    const bytes = Buffer.from(text, 'latin1')
    return new DataView(bytes.buffer, bytes.byteOffset, text.length)
  }
  reused ??= Buffer.alloc(REUSED_BYTES)
  if (text !== held) reused.write((held = text), 'latin1')
  return new DataView(reused.buffer, reused.byteOffset, text.length)
}
