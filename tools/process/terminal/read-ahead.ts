// A pseudo-terminal holds about 12 KB, so a program that floods it would stand still whenever ops
// masks and shows a batch. During a flood, a second thread reads the next batches meanwhile.
/// <reference lib="es2024.sharedmemory" />
import { setImmediate as nextTurn } from 'node:timers/promises'
import { Worker } from 'node:worker_threads'

const BATCH_BYTES = 128 * 1024
const SLOTS = 8
/** Less than a program takes to fill its terminal again. */
const NAP_MS = 0.03
/** A batch that is not full after this many naps is the last. */
const MOST_NAPS = 300

// The cells that both threads share. FILLED and TAKEN count batches, and each slot has a length.
const [STATE, MASTER, FILLED, TAKEN, LENGTHS] = [0, 1, 2, 3, 4]
const [IDLE, READING, STOPPING] = [1, 2, 3]

const THREAD = `
const { readSync } = process.getBuiltinModule('node:fs')
const { cells, slots } = process.getBuiltinModule('node:worker_threads').workerData
Error.stackTraceLimit = 0
function fill(slot) {
  let length = 0
  for (let naps = 0; naps < ${MOST_NAPS} && length < slot.length; ) {
    try {
      const more = readSync(cells[${MASTER}], slot, length, slot.length - length, null)
      if (more === 0) break
      length += more
    } catch {
      Atomics.wait(cells, ${STATE}, ${READING}, ${NAP_MS})
      naps++
    }
  }
  return length
}
for (let filled = 0; ; ) {
  Atomics.store(cells, ${STATE}, ${IDLE})
  Atomics.notify(cells, ${STATE})
  Atomics.wait(cells, ${STATE}, ${IDLE})
  let length = ${BATCH_BYTES}
  while (length === ${BATCH_BYTES} && Atomics.load(cells, ${STATE}) === ${READING}) {
    while (Atomics.wait(cells, ${TAKEN}, filled - ${SLOTS}) === 'ok');
    length = cells[${LENGTHS} + (filled % ${SLOTS})] = fill(slots[filled % ${SLOTS}])
    Atomics.store(cells, ${FILLED}, ++filled)
    Atomics.notify(cells, ${FILLED})
  }
}`

export interface Follower {
  /** The batch is valid only during the call. */
  onBatch(batch: Buffer): void
  /** All that was read has been passed on, and the thread reads no more. */
  onEnd(): void
}

export class ReadAhead {
  private readonly cells = new Int32Array(new SharedArrayBuffer(4 * (LENGTHS + SLOTS)))
  private readonly slots = Array.from({ length: SLOTS }, () =>
    Buffer.from(new SharedArrayBuffer(BATCH_BYTES)),
  )
  private follower: Follower | undefined

  /** A thread that fails to start never becomes IDLE, and so is given nothing. */
  constructor() {
    const workerData = { cells: this.cells, slots: this.slots }
    // With no variables and no flags, it preloads nothing.
    const options = { eval: true, workerData, env: {}, execArgv: [], stdout: true, stderr: true }
    new Worker(THREAD, options).on('error', () => {}).unref()
  }

  /** False while the thread starts, or serves another. If true, leave `master` to it until the end. */
  start(master: number, follower: Follower): boolean {
    if (this.follower || Atomics.load(this.cells, STATE) !== IDLE) return false
    this.follower = follower
    this.cells[MASTER] = master
    Atomics.store(this.cells, STATE, READING)
    Atomics.notify(this.cells, STATE)
    void this.follow(follower)
    return true
  }

  /** Does nothing unless the thread serves this follower. */
  stop(follower: Follower): void {
    if (follower !== this.follower) return
    Atomics.compareExchange(this.cells, STATE, READING, STOPPING)
    // The thread may be waiting for a free slot.
    this.passBatch(follower)
    while (Atomics.wait(this.cells, STATE, STOPPING) === 'ok');
    while (this.passBatch(follower) !== undefined);
    this.follower = undefined
    Atomics.notify(this.cells, FILLED)
    follower.onEnd()
  }

  /** One batch in each turn of the event loop, so that keys, signals and timers get theirs. */
  private async follow(follower: Follower): Promise<void> {
    while (follower === this.follower) {
      const { async, value } = Atomics.waitAsync(this.cells, FILLED, this.cells[TAKEN]!)
      await (async ? value : nextTurn())
      const length = follower === this.follower ? this.passBatch(follower) : undefined
      if (length !== undefined && length < BATCH_BYTES) this.stop(follower)
    }
  }

  /** Gives its length, or undefined if there is none. */
  private passBatch(follower: Follower): number | undefined {
    const taken = this.cells[TAKEN]!
    if (taken === Atomics.load(this.cells, FILLED)) return undefined
    const length = this.cells[LENGTHS + (taken % SLOTS)]!
    if (length > 0) follower.onBatch(this.slots[taken % SLOTS]!.subarray(0, length))
    Atomics.store(this.cells, TAKEN, taken + 1)
    Atomics.notify(this.cells, TAKEN)
    return length
  }
}
