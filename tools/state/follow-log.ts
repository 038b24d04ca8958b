// Reads a log while it is written. The writer may draw its last lines again, and may cut out its middle.
import { closeSync, fstatSync, openSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { readRange } from './audit/lines.js'
import { SERVICE_LOG_BYTES } from './cut-log.js'

const POLL_MS = 100
/** To ask whether the run goes on costs more than a look at the file. */
const POLLS_BETWEEN_QUESTIONS = 3
/** An unfinished line is given once it has stood still for this long, unlike a progress bar. */
const POLLS_TO_SETTLE = 5
const BLOCK_BYTES = 1024 * 1024
/** More than a writer takes back. */
const REMEMBERED_BYTES = 64 * 1024
const NEWLINE = 10
const SKIPPED = Buffer.from('[... output was skipped, since this log reached its limit ...]\n')

/** Gives all of the log, until `hasEnded`. A line that is drawn again comes again, below. */
export async function* followLog(path: string, hasEnded: () => boolean): AsyncIterable<Buffer> {
  const file = openSync(path, 'r')
  try {
    const reader = new LogReader(file)
    let stamp = ''
    for (let polls = 0, still = 0; ; polls++, await sleep(POLL_MS)) {
      const isOver = polls % POLLS_BETWEEN_QUESTIONS === 0 && hasEnded()
      const { size, mtimeMs } = fstatSync(file)
      still = stamp === `${size} ${mtimeMs}` ? still + 1 : 0
      stamp = `${size} ${mtimeMs}`
      const isSettled = isOver || still === POLLS_TO_SETTLE
      if (still === 0 || isSettled) yield* reader.readOn(isSettled)
      if (isOver) return
    }
  } finally {
    closeSync(file)
  }
}

class LogReader {
  private offset = 0
  /** What the file held just before `offset`, when that was read. */
  private given: Buffer = Buffer.alloc(0)

  constructor(private readonly file: number) {}

  *readOn(withUnfinishedLine: boolean): Generator<Buffer> {
    for (;;) {
      const { file, given, offset } = this
      // In one read, so that what is new is known to follow what was given.
      const bytes = readRange(file, offset - given.length, offset + BLOCK_BYTES)
      if (!bytes.subarray(0, given.length).equals(given)) {
        if (given.at(-1) !== NEWLINE) yield Buffer.from('\n')
        if (!this.findPlace(bytes)) yield SKIPPED
        continue
      }
      const fresh = bytes.subarray(given.length)
      const lines = fresh.lastIndexOf(NEWLINE) + 1
      const isFull = fresh.length === BLOCK_BYTES
      const end = withUnfinishedLine || (isFull && lines === 0) ? fresh.length : lines
      if (end === 0) return
      this.offset += end
      this.given = bytes.subarray(0, given.length + end).subarray(-REMEMBERED_BYTES)
      yield fresh.subarray(0, end)
    }
  }

  /** `now` is what the file holds where `given` was. False if some of the log is lost. */
  private findPlace(now: Buffer): boolean {
    const { file, given, offset } = this
    const start = offset - given.length
    const same = given.findIndex((byte, index) => byte !== now[index])
    if (start === 0 || same > REMEMBERED_BYTES / 4) {
      this.given = given.subarray(0, given.subarray(0, same).lastIndexOf(NEWLINE) + 1)
      this.offset = start + this.given.length
      return true
    }
    // A cut moves what it keeps forward by about half the limit. The last lines may have changed too.
    const log = readRange(file, 0, fstatSync(file).size)
    const expected = Math.max(start - SERVICE_LOG_BYTES / 2 + REMEMBERED_BYTES / 4, 0)
    const moved = log.lastIndexOf(given.subarray(0, REMEMBERED_BYTES / 2), expected)
    if (moved > 0) this.offset = moved + given.length
    else {
      this.offset = log.indexOf(NEWLINE, Math.max(log.length - REMEMBERED_BYTES, 0)) + 1
      this.given = Buffer.alloc(0)
    }
    return moved > 0
  }
}
