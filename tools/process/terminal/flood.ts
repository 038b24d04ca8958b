import { beforeSuspending } from '../job-control.js'
import { listProcesses } from '../list-processes.js'
import { withReturns } from './line-ends.js'
import { keepModes, modesOf, passOutputAsItIs } from './modes.js'

/** Changing the modes starts programs, which pays only after this much output without a pause. */
const FLOOD_BYTES = 2 * 2 ** 20
const PAUSE_MS = 100

type Screen = NodeJS.WriteStream & { fd: number }

/**
 * A terminal that adds the CR to each line itself takes output a line at a time, which is slower
 * than all else that ops does with it. During a flood that is switched off, and ops adds the CRs.
 */
export class Flood {
  private screen: Screen | undefined
  private seenBytes = 0
  private pause: NodeJS.Timeout | undefined
  private restoreModes: (() => void) | undefined

  constructor(private readonly isInForeground: () => boolean) {
    beforeSuspending.add(() => this.end())
  }

  /** What to write to `screen` for `chunk`. Call `end` before anything else is written. */
  bytesFor(screen: Screen, chunk: Buffer): Buffer {
    if (!screen.isTTY) return chunk
    if (screen !== this.screen) this.end()
    this.screen = screen
    this.pause = this.pause?.refresh() ?? setTimeout(() => this.end(), PAUSE_MS).unref()
    if (!this.restoreModes && (this.seenBytes += chunk.length) > FLOOD_BYTES) this.begin(screen)
    return this.restoreModes ? withReturns(chunk) : chunk
  }

  end(): void {
    clearTimeout(this.pause)
    this.restoreModes?.()
    this.pause = this.restoreModes = undefined
    this.seenBytes = 0
  }

  private begin({ fd }: Screen): void {
    // It is tried once in each flood.
    this.seenBytes = -Infinity
    if (!this.isInForeground() || !isWholeJob() || !modesOf(fd).addsOnlyReturns) return
    this.restoreModes = keepModes(fd, () => passOutputAsItIs(fd), { onlyIfUntouched: true })
  }
}

/**
 * Only then are the modes ours to change. Another program of the job would print crooked lines, and
 * a Node that started meanwhile would put our modes back at its exit, for good.
 */
function isWholeJob(): boolean {
  const members = listProcesses()?.filter(({ group }) => group === process.pid)
  return members?.length === 1 && members[0]?.pid === process.pid
}
