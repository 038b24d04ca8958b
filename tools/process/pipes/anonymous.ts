// A named pipe will not do for stdin: opening /dev/stdin waits for ever once its writer has
// finished. So bash makes pipes without a name, and this process opens them through /proc.
import { spawn } from 'node:child_process'
import { constants, existsSync, openSync } from 'node:fs'
import { uptimeMs } from '../../base/clock.js'
import { PipeStock, type Pipe } from './stock.js'

const FIRST_DESCRIPTOR = 100
const READY_DESCRIPTOR = 99
const PATIENCE_MS = 5000
const stock = new PipeStock(3)
let canMake = process.platform === 'linux'

/** Undefined where none can be made, or is needed. */
export function takeAnonymousPipe(bash: string): Pipe | undefined {
  const pipe = canMake ? stock.take((count) => makePipes(bash, count)) : undefined
  // A failure can take all of PATIENCE_MS, so it is not tried again.
  canMake = pipe !== undefined
  return pipe
}

function* makePipes(bash: string, count: number): Generator<Pipe> {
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
      yield { read: openSync(path, constants.O_RDONLY), write: openSync(path, constants.O_WRONLY) }
    }
  } finally {
    // The maker is a reader of each pipe, and a writer gets no SIGPIPE while it lives.
    maker.kill('SIGKILL')
  }
}
