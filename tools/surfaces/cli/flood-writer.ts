import { Worker } from 'node:worker_threads'

/** A thread is worth its start only after this much output in large chunks. */
const FLOOD_BYTES = 4 * 2 ** 20
const LARGE_BYTES = 16 * 1024
const MOST_BYTES = 256 * 1024

// The cells that both threads share, and the values of STATE.
const [STATE, DESCRIPTOR, LENGTH, WRITTEN] = [0, 1, 2, 3]
const [STARTING, IDLE, WRITING] = [0, 1, 2]

const THREAD = `
const { writeSync } = process.getBuiltinModule('node:fs')
const { cells, bytes } = process.getBuiltinModule('node:worker_threads').workerData
for (;;) {
  Atomics.store(cells, ${STATE}, ${IDLE})
  Atomics.notify(cells, ${STATE})
  while (Atomics.load(cells, ${STATE}) === ${IDLE}) Atomics.wait(cells, ${STATE}, ${IDLE})
  try {
    cells[${WRITTEN}] = writeSync(cells[${DESCRIPTOR}], bytes, 0, cells[${LENGTH}])
  } catch {
    cells[${WRITTEN}] = 0
  }
}`

type Stream = NodeJS.WriteStream & { fd: number }

interface Shared {
  cells: Int32Array
  bytes: Uint8Array
}

/**
 * A terminal takes longer to write to than all else that ops does with output. During a flood, a
 * second thread writes one chunk while this one reads and masks the next. The write is complete
 * before any later task or event runs, so to other code it is as synchronous as Node's own.
 */
export class FloodWriter {
  private seenBytes = 0
  private shared: Shared | undefined
  private pending: { stream: Stream; chunk: Buffer } | undefined

  /** If false, all earlier chunks have been written, and the caller must write this one. */
  take(stream: Stream, chunk: Buffer): boolean {
    this.settle()
    if (!stream.isTTY || chunk.length < LARGE_BYTES || chunk.length > MOST_BYTES) return false
    this.seenBytes += chunk.length
    if (this.seenBytes < FLOOD_BYTES) return false
    const { cells, bytes } = (this.shared ??= startThread())
    if (Atomics.load(cells, STATE) === STARTING || stream.writableLength > 0) return false

    bytes.set(chunk)
    cells[DESCRIPTOR] = stream.fd
    cells[LENGTH] = chunk.length
    Atomics.store(cells, STATE, WRITING)
    Atomics.notify(cells, STATE)
    this.pending = { stream, chunk }
    queueMicrotask(() => this.settle())
    return true
  }

  /** Waits for the thread. What it could not write goes to the stream, which reports the error. */
  settle(): void {
    if (!this.pending || !this.shared) return
    const { stream, chunk } = this.pending
    const { cells } = this.shared
    this.pending = undefined
    while (Atomics.load(cells, STATE) === WRITING) Atomics.wait(cells, STATE, WRITING)
    const rest = chunk.subarray(cells[WRITTEN])
    if (rest.length > 0) stream.write(rest)
  }
}

/** A thread that fails to start stays STARTING, and so is given nothing. */
function startThread(): Shared {
  const workerData = {
    cells: new Int32Array(new SharedArrayBuffer(4 * Int32Array.BYTES_PER_ELEMENT)),
    bytes: new Uint8Array(new SharedArrayBuffer(MOST_BYTES)),
  }
  // With no variables and no flags, it preloads nothing.
  const options = { eval: true, workerData, env: {}, execArgv: [], stdout: true, stderr: true }
  new Worker(THREAD, options).on('error', () => {}).unref()
  return workerData
}
