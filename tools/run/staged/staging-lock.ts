// One staging at a time in a work tree, whichever root of ops it belongs to.
import { writeFileSync } from 'node:fs'
import { statOf } from '../../base/files.js'
import { remove } from '../../base/remove.js'
import { birthOf, type Life } from '../../process/alive.js'
import { holdLifeline, lifeOf, type Holder } from '../../process/lifeline.js'
import { LIFELINES } from '../../state/holders.js'
import { takeLockWithin } from '../../state/lock.js'
import type { WorkTree } from './manifest.js'

const FOLDER = 'ops-staging'
const LAST_PUT_BACK = 'last-put-back'

interface Waiting {
  /** How many stagings of this work tree the run is inside. Waiting for those would never end. */
  level?: number
  patienceMs?: number
  signal?: AbortSignal
  onWait?: (advice: string) => void
}

/** Gives the way to release it, or undefined if another run keeps it past `patienceMs`. */
export function lockStaging(
  { top, gitFolder }: WorkTree,
  { level = 0, patienceMs = 0, signal, onWait }: Waiting = {},
): Promise<(() => void) | undefined> {
  const options = {
    folder: `${gitFolder}/${FOLDER}`,
    signal,
    onWait: patienceMs > 0 ? onWait : undefined,
  }
  return takeLockWithin(patienceMs, top, `staging_${level}`, options)
}

/** What the processes of a staging carry among the locks that they inherit. */
export function markOfStaging(runId: string): string {
  return `staging-${runId}`
}

/** Only while the lock is held. */
export function thisHolder({ gitFolder }: WorkTree): Holder {
  const lifeline = holdLifeline(`${gitFolder}/${FOLDER}/${LIFELINES}`)
  return { lifeline, pid: process.pid, birth: birthOf(process.pid) }
}

export function lifeOfStaging({ gitFolder }: WorkTree, holder: Holder): Life {
  return lifeOf(`${gitFolder}/${FOLDER}/${LIFELINES}`, holder)
}

export function notePutBack({ gitFolder }: WorkTree): void {
  try {
    const file = `${gitFolder}/${FOLDER}/${LAST_PUT_BACK}`
    remove(file) // It may be root's.
    writeFileSync(file, '')
  } catch {
    // The work is back, which matters more.
  }
}

/** `git commit -a` makes `index.lock`, then reads the work tree, and only then starts its hook. */
export function wasReadWhileHidden({ gitFolder }: WorkTree): boolean {
  const [index, putBack] = ['index.lock', `${FOLDER}/${LAST_PUT_BACK}`].map((name) =>
    statOf(`${gitFolder}/${name}`),
  )
  return Boolean(index && putBack && putBack.mtimeMs >= (index.birthtimeMs || index.mtimeMs))
}
