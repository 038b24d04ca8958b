import { execFileSync } from 'node:child_process'
import {
  constants,
  existsSync,
  mkdtempSync,
  openSync,
  readdirSync,
  rmdirSync,
  unlinkSync,
  writeFileSync,
} from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'

export interface Pipe {
  read: number
  write: number
}

const LARGEST_BATCH = 32
const spare: Pipe[] = []
let batchSize = 2

/**
 * Node gives a child sockets, and Linux cannot open a socket by name, so `echo x >/dev/stderr`
 * would fail in a command. This gives real pipes, where they are needed and can be made.
 * Two streams can share only a real one, on any system.
 */
export function takePipe({ isShared = false } = {}): Pipe | undefined {
  if (process.platform !== 'linux' && !isShared) return undefined
  if (spare.length === 0) {
    try {
      makePipes(batchSize)
      batchSize = Math.min(batchSize * 2, LARGEST_BATCH)
    } catch {
      // On a full or read-only disk no pipe can be made, and the run uses Node's sockets.
    }
  }
  return spare.pop()
}

/** Makes a FIFO. Starting `mkfifo` is what takes time, so the same call makes a run's first pipes. */
export function makeFifo(path: string): void {
  try {
    if (process.platform === 'linux' && spare.length === 0) return makePipes(batchSize, [path])
  } catch {
    // The temporary folder may be what failed.
  }
  if (!existsSync(path)) mkfifo([path])
}

/**
 * A nameless file to give as stdin. It can be opened again as /dev/stdin, where a named pipe whose
 * writer has finished would wait for ever.
 */
export function fileHolding(text: string): number | undefined {
  let folder: string | undefined
  try {
    folder = mkdtempSync(join(tmpdir(), 'ops-'))
    writeFileSync(join(folder, 'stdin'), text)
    return openSync(join(folder, 'stdin'), 'r')
  } catch {
    return undefined // The disk is full or read-only.
  } finally {
    if (folder) removeFlatFolder(folder)
  }
}

function makePipes(count: number, others: string[] = []): void {
  const folder = mkdtempSync(join(tmpdir(), 'ops-'))
  try {
    const paths = Array.from({ length: count }, (_, index) => join(folder, String(index)))
    mkfifo([...paths, ...others])
    for (const path of paths) {
      const read = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK)
      spare.push({ read, write: openSync(path, constants.O_WRONLY) })
    }
  } finally {
    removeFlatFolder(folder)
  }
}

/** With no other variables, it loads no locale. */
function mkfifo(paths: string[]): void {
  execFileSync('mkfifo', paths, { stdio: 'ignore', env: { PATH: process.env.PATH } })
}

/** `rmSync` would load a module of its own in every run. */
function removeFlatFolder(folder: string): void {
  for (const name of readdirSync(folder)) unlinkSync(`${folder}/${name}`)
  rmdirSync(folder)
}
