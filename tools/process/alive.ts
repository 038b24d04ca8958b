// Whether a process that left a record still runs, as far as its number can tell.
import { uptime } from 'node:os'
import { codeOf } from '../base/errors.js'
import { readStat } from './list-processes.js'
import { ps } from './ps.js'

/** The unit of times in /proc. */
export const TICKS_A_SECOND = 100
const CLOCK_DRIFT_TICKS = 60 * TICKS_A_SECOND

/** What is `unknown` counts as alive: nothing of it is removed or taken over. */
export type Life = 'alive' | 'dead' | 'unknown'

/**
 * The start time of a process, which tells it from a later one with the same pid. Undefined if it
 * has ended, or cannot be seen.
 */
export function birthOf(pid: number): string | undefined {
  if (process.platform === 'linux') {
    const stat = readStat(String(pid))
    return stat && stat.state !== 'Z' ? String(stat.startTime) : undefined
  }
  return startTimeFromPs(pid)?.replace(/\W/g, '') || undefined
}

/** Whether the process with this number is the one that was born then. */
export function lifeByBirth(pid: number, birth: string): Life {
  const now = birthOf(pid)
  if (now !== undefined) return now === birth ? 'alive' : 'dead'
  const isHidden = process.platform !== 'linux' && startTimeFromPs(pid) === undefined
  return isHidden && isPidInUse(pid) ? 'unknown' : 'dead'
}

export function isPidInUse(pid: number): boolean {
  try {
    return process.kill(pid, 0)
  } catch (error) {
    return codeOf(error) === 'EPERM'
  }
}

function startTimeFromPs(pid: number): string | undefined {
  return ps(['-o', 'lstart=', '-p', String(pid)], { LC_ALL: 'C', TZ: 'UTC' })
}

/**
 * For the records of the first release, which do not say in which PID namespace their pid counts.
 * One that was written between the boot and the start of this namespace is from outside it.
 */
export function lifeByNumber(pid: number, birth: string | undefined, writtenAt = 0): Life {
  if (!birth) return 'dead'
  const life = lifeByBirth(pid, birth)
  if (life !== 'dead') return life
  const namespaceBirth = readStat('1')?.startTime ?? 0
  const age = Date.now() - writtenAt
  const writtenAtTick = (uptime() - age / 1000) * TICKS_A_SECOND
  const fitsThisBoot = writtenAtTick > 0 && Number(birth) <= writtenAtTick + CLOCK_DRIFT_TICKS
  const hasReplacedIt = birthOf(pid) !== undefined && writtenAtTick > namespaceBirth
  return fitsThisBoot && Number(birth) < namespaceBirth && !hasReplacedIt ? 'unknown' : 'dead'
}
