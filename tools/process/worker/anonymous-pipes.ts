// Node cannot make a pipe, and a named one will not do for stdin: opening /dev/stdin waits for ever
// once its writer has finished. So bash makes some, and this process opens them through /proc.
import { spawn } from 'node:child_process'
import { constants, existsSync, openSync } from 'node:fs'
import { uptimeMs } from '../../base/clock.js'
import type { Pipe } from '../pipes.js'

const FIRST_DESCRIPTOR = 100
const READY_DESCRIPTOR = 99
const LARGEST_BATCH = 48
const PATIENCE_MS = 5000
const spare: Pipe[] = []
let batchSize = 6
let canMake = process.platform === 'linux'

/** Undefined where none can be made, or is needed. */
export function takeAnonymousPipe(bash: string): Pipe | undefined {
  if (spare.length === 0 && canMake) {
    try {
      makePipes(bash, batchSize)
      batchSize = Math.min(batchSize * 2, LARGEST_BATCH)
    } catch {
      canMake = false
    }
  }
  return spare.pop()
}

function makePipes(bash: string, count: number): void {
  const descriptors = Array.from({ length: count }, (_, index) => FIRST_DESCRIPTOR + index)
  const opens = descriptors.map((descriptor) => `exec ${descriptor}< <(:); `).join('')
  const script = `${opens}exec ${READY_DESCRIPTOR}</dev/null; read`
  const maker = spawn(bash, ['--norc', '-c', script], {
    stdio: ['pipe', 'ignore', 'ignore'],
    env: {},
  })
  maker.on('error', () => {})
  try {
    const folder = `/proc/${maker.pid}/fd`
    const deadline = uptimeMs() + PATIENCE_MS
    const pause = new Int32Array(new SharedArrayBuffer(4))
    while (!existsSync(`${folder}/${READY_DESCRIPTOR}`)) {
      if (!existsSync(`${folder}/0`) || uptimeMs() > deadline) throw new Error('No pipes.')
      Atomics.wait(pause, 0, 0, 0.2)
    }
    for (const descriptor of descriptors) {
      const path = `${folder}/${descriptor}`
      spare.push({
        read: openSync(path, constants.O_RDONLY),
        write: openSync(path, constants.O_WRONLY),
      })
    }
  } finally {
    // The maker is a reader of each pipe, and a writer gets no SIGPIPE while it lives.
    maker.kill('SIGKILL')
  }
}
