// Shortens a log in place, so that "tail -f" keeps following it and a nearly full disk has room.
import { ftruncateSync, writeSync } from 'node:fs'
import { readRange } from './audit/lines.js'

/** The most that the log of a run which stays up may hold. */
export const SERVICE_LOG_BYTES = 32 * 1024 * 1024

const START_BYTES = 6 * 1024
const BLOCK_BYTES = 1024 * 1024
const NEWLINE = 10
const NOTICE = Buffer.from('[... older output was removed, since this log reached its limit ...]\n')

/** Keeps the first lines and about the last `keptBytes`, and gives the new size. */
export function cutLog(file: number, size: number, keptBytes: number): number {
  const start = readRange(file, 0, START_BYTES)
  const noticeAt = start.includes(NOTICE) ? start.indexOf(NOTICE) : lastLineFor(NOTICE, start)
  let to = noticeAt + writeSync(file, NOTICE, 0, NOTICE.length, noticeAt)
  let from = size - keptBytes
  from += readRange(file, from, from + START_BYTES).indexOf(NEWLINE) + 1
  for (; from < size; from += BLOCK_BYTES) {
    const block = readRange(file, from, Math.min(from + BLOCK_BYTES, size))
    to += writeSync(file, block, 0, block.length, to)
  }
  ftruncateSync(file, to)
  return to
}

/** The last start of a line at which `text` still fits. */
function lastLineFor(text: Buffer, bytes: Buffer): number {
  return bytes.lastIndexOf(NEWLINE, -text.length - 1) + 1
}
