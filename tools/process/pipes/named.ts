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
import { PipeStock, type Pipe } from './stock.js'

const stock = new PipeStock(2)

/** A real pipe, where one is needed and can be made. Two streams can share only a real one. */
export function takePipe({ isShared = false } = {}): Pipe | undefined {
  return process.platform === 'linux' || isShared ? stock.take(makePipes) : undefined
}

/** Makes a FIFO. Starting `mkfifo` is what takes time, so the same call makes a run's first pipes. */
export function makeFifo(path: string): void {
  if (process.platform === 'linux' && stock.isEmpty) {
    stock.refill((count) => makePipes(count, [path]))
  }
  if (!existsSync(path)) execFileSync('mkfifo', [path], { stdio: 'ignore' })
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

function* makePipes(count: number, others: string[] = []): Generator<Pipe> {
  const folder = mkdtempSync(join(tmpdir(), 'ops-'))
  try {
    const paths = Array.from({ length: count }, (_, index) => join(folder, String(index)))
    mkfifo([...paths, ...others])
    for (const path of paths) {
      const read = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK)
      yield { read, write: openSync(path, constants.O_WRONLY) }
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
