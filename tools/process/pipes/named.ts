import { execFileSync } from 'node:child_process'
import { constants, existsSync, mkdtempSync, openSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { temporaryFolder } from '../../base/files.js'
import { remove } from '../../base/remove.js'
import { startWatchdogMaking } from '../watchdog.js'
import { PipeStock, type Pipe } from './stock.js'

const stock = new PipeStock(4)

/** A real pipe, where one is needed and can be made. Two streams can share only a real one. */
export function takePipe({ isShared = false } = {}): Pipe | undefined {
  return process.platform === 'linux' || isShared ? stock.take(makePipes) : undefined
}

/** For one who knows that this many processes will start. */
export function expectProcesses(count: number): void {
  stock.expect(2 * count)
}

export function makeFifo(path: string): void {
  if (!existsSync(path)) mkfifo([path])
}

/** Has a new watchdog make this FIFO and the first pipes, while ops does other work. */
export async function makeFifoMeanwhile(path: string): Promise<void> {
  const count = process.platform === 'linux' ? stock.batchSize : 0
  const { folder, paths } = placesFor(count)
  try {
    await startWatchdogMaking([...paths, path])
    stock.refill(() => opened(paths))
  } finally {
    remove(folder)
  }
}

/**
 * A nameless file to give as stdin. It can be opened again as /dev/stdin, where a named pipe whose
 * writer has finished would wait for ever.
 */
export function fileHolding(text: string): number | undefined {
  let folder: string | undefined
  try {
    folder = mkdtempSync(join(temporaryFolder(), 'ops-'))
    writeFileSync(join(folder, 'stdin'), text)
    return openSync(join(folder, 'stdin'), 'r')
  } catch {
    return undefined // The disk is full or read-only.
  } finally {
    if (folder) remove(folder)
  }
}

function* makePipes(count: number): Generator<Pipe> {
  const { folder, paths } = placesFor(count)
  try {
    mkfifo(paths)
    yield* opened(paths)
  } finally {
    remove(folder)
  }
}

function placesFor(count: number): { folder: string; paths: string[] } {
  const folder = mkdtempSync(join(temporaryFolder(), 'ops-'))
  return { folder, paths: Array.from({ length: count }, (_, index) => `${folder}/${index}`) }
}

function* opened(paths: string[]): Generator<Pipe> {
  for (const path of paths) {
    const read = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK)
    yield { read, write: openSync(path, constants.O_WRONLY) }
  }
}

/** With no other variables, it loads no locale. */
function mkfifo(paths: string[]): void {
  execFileSync('mkfifo', paths, { stdio: 'ignore', env: { PATH: process.env.PATH } })
}
