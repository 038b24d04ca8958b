import { spawnSync } from 'node:child_process'
import { readStat } from './list-processes.js'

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
  return stdout.replace(/\W/g, '') || undefined
}
