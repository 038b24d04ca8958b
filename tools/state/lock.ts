import { existsSync, readdirSync, rmSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { uptimeMs } from '../base/clock.js'
import { messageOf } from '../base/errors.js'
import { statOf } from '../base/files.js'
import { remove } from '../base/remove.js'
import { cancelled, Failure } from '../define/failure.js'
import { birthOf, type Life } from '../process/alive.js'
import { holdLifeline, lifeOf } from '../process/lifeline.js'
import { randomHex } from '../process/random.js'
import { makeStateFolder, writeStateFile } from './files.js'
import { STATE_FOLDER, stateFolder } from './folder.js'
import { LIFELINES } from './holders.js'

const FOLDER = 'locks'

export interface LockOptions {
  /** How many may hold it at once. */
  holders?: number
  signal?: AbortSignal
  /** Called once, if it has to wait. `advice` is empty, or a space and what a person can do. */
  onWait?: (advice: string) => void
  /** Where the lock is kept, if that is not the state of `root`. */
  folder?: string
}

interface Claim {
  path: string
  life: Life
}

/**
 * Takes a lock across processes and containers, and gives the way to release it. Each claim is a
 * file that names its process's lifeline, so that of a dead one is void at once. Lock libraries
 * wait for a file to grow old, which also robs a holder that is only suspended.
 */
export async function takeLock(
  root: string,
  name: string,
  options: LockOptions,
): Promise<() => void> {
  return (await takeLockWithin(Infinity, root, name, options))!
}

/** As `takeLock`, but undefined if others keep the lock for longer than `patienceMs`. */
export async function takeLockWithin(
  patienceMs: number,
  root: string,
  name: string,
  options: LockOptions,
): Promise<(() => void) | undefined> {
  const { holders = 1, signal, onWait } = options
  const deadline = uptimeMs() + patienceMs
  for (let attempt = 0; !signal?.aborted; attempt++) {
    const { release, others } = claim(root, name, options)
    if (others.length < holders) return release
    release()
    // Two that claim at the same moment both step back, so the first attempt says nothing.
    if (attempt === 1) onWait?.(adviceOn(others))
    if (attempt > 0 && uptimeMs() >= deadline) return undefined
    await sleep(20 + Math.random() * 60)
  }
  throw cancelled()
}

/** Writes its claim before it lists the others, so at least one of two racers sees the other. */
function claim(
  root: string,
  name: string,
  { folder }: LockOptions,
): { release: () => void; others: Claim[] } {
  try {
    const make = (part: string): string =>
      folder === undefined ? stateFolder(root, part) : makeFolderIn(folder, part)
    const [locks, lifelines] = [make(FOLDER), make(LIFELINES)]
    const random = randomHex(4)
    // The first release reads the first three parts.
    const own = [name, process.pid, birthOf(process.pid), random, holdLifeline(lifelines)].join('.')
    writeStateFile(`${locks}/${own}`, '')
    const others = readdirSync(locks).flatMap((file): Claim[] => {
      if (file === own || !file.startsWith(`${name}.`)) return []
      const path = `${locks}/${file}`
      const [pid, birth, , lifeline] = file.slice(name.length + 1).split('.')
      const writtenAt = statOf(path)?.mtimeMs
      const life = lifeOf(lifelines, { lifeline, pid: Number(pid), birth, writtenAt })
      if (life !== 'dead') return [{ path, life }]
      rmSync(path, { force: true })
      return []
    })
    return { others, release: () => remove(`${locks}/${own}`) }
  } catch (error) {
    const place = folder ?? STATE_FOLDER
    throw new Failure('UNAVAILABLE', `Cannot take a lock in ${place}/: ${messageOf(error)}.`)
  }
}

function makeFolderIn(parent: string, name: string): string {
  const folder = `${parent}/${name}`
  if (!existsSync(`${folder}/`)) makeStateFolder(folder)
  return folder
}

function adviceOn(claims: Claim[]): string {
  const path = claims.find(({ life }) => life === 'unknown')?.path
  return path ? ` Its process cannot be seen from here. If it has ended, remove ${path}` : ''
}
