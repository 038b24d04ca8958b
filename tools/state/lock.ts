import { randomBytes } from 'node:crypto'
import { readdirSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { messageOf } from '../base/errors.js'
import { cancelled, Failure } from '../define/failure.js'
import { birthOf } from '../process/alive.js'
import { STATE_FILE_MODE, stateFolder } from './folder.js'

export interface LockOptions {
  /** How many may hold it at once. */
  holders?: number
  signal?: AbortSignal
  /** Called once, if it has to wait. */
  onWait?: () => void
}

/**
 * Takes a lock across processes, and gives the way to release it. Each claim is a file that names
 * its process, so that of a dead one is void at once. Lock libraries wait for a file to grow old,
 * which also robs a holder that is only suspended.
 */
export async function takeLock(
  root: string,
  name: string,
  { holders = 1, signal, onWait }: LockOptions,
): Promise<() => void> {
  const claim = [name, process.pid, birthOf(process.pid), randomBytes(4).toString('hex')].join('.')
  for (let attempt = 0; !signal?.aborted; attempt++) {
    const release = tryClaim(root, name, claim, holders)
    if (release) return release
    if (attempt === 1) onWait?.()
    await sleep(20 + Math.random() * 60)
  }
  throw cancelled()
}

/** Writes its claim before it lists the others, so at least one of two racers sees the other. */
function tryClaim(
  root: string,
  name: string,
  claim: string,
  holders: number,
): (() => void) | undefined {
  try {
    const folder = stateFolder(root, 'locks')
    const remove = (file: string): void => rmSync(join(folder, file), { force: true })
    writeFileSync(join(folder, claim), '', { mode: STATE_FILE_MODE })
    const claims = readdirSync(folder).filter((file) => file.startsWith(`${name}.`))
    const dead = claims.filter((file) => birthOf(Number(file.split('.')[1])) !== file.split('.')[2])
    dead.forEach(remove)
    if (claims.length - dead.length <= holders) return () => remove(claim)
    return void remove(claim)
  } catch (error) {
    throw new Failure('UNAVAILABLE', `Cannot take a lock in .ops/.state/: ${messageOf(error)}.`)
  }
}
