// Whether a process that left a record still runs, as far as its number can tell.
import { spawnSync } from 'node:child_process'
import { uptime } from 'node:os'
import { readStat } from './list-processes.js'

/** The unit of times in /proc. */
export const TICKS_A_SECOND = 100
const CLOCK_DRIFT_TICKS = 60 * TICKS_A_SECOND

/** What is `unknown` counts as alive: nothing of it is removed or taken over. */
export type Life = 'alive' | 'dead' | 'unknown'

/**
 * The start time of a process, which tells it from a later one with the same pid. Undefined if it
 * has ended.
 */
export function birthOf(pid: number): string | undefined {
  if (process.platform === 'linux') {
    const stat = readStat(String(pid))
    return stat && stat.state !== 'Z' ? String(stat.startTime) : undefined
  }
  const env = { LC_ALL: 'C', TZ: 'UTC' }
  const { stdout } = spawnSync('/bin/ps', ['-o', 'lstart=', '-p', String(pid)], {
    encoding: 'utf8',
    env,
  })
  return stdout?.replace(/\W/g, '') || undefined
}

/**
 * For the records of the first release, which do not say in which PID namespace their pid counts.
 * One that was written between the boot and the start of this namespace is from outside it.
 */
export function lifeByNumber(pid: number, birth: string | undefined, writtenAt = 0): Life {
  if (!birth) return 'dead'
  if (birthOf(pid) === birth) return 'alive'
  const namespaceBirth = readStat('1')?.startTime ?? 0
  const age = Date.now() - writtenAt
  const writtenAtTick = (uptime() - age / 1000) * TICKS_A_SECOND
  const fitsThisBoot = writtenAtTick > 0 && Number(birth) <= writtenAtTick + CLOCK_DRIFT_TICKS
  const hasReplacedIt = birthOf(pid) !== undefined && writtenAtTick > namespaceBirth
  return fitsThisBoot && Number(birth) < namespaceBirth && !hasReplacedIt ? 'unknown' : 'dead'
}
