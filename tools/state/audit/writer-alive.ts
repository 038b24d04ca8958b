import { uptime } from 'node:os'
import { codeOf } from '../../base/errors.js'
import { readStat } from '../../process/list-processes.js'
import type { AuditRecord } from './record.js'

/** The unit of times in /proc. */
const TICKS_A_SECOND = 100
const CLOCK_DRIFT_MS = 60_000

/** Is the process that wrote a record still there? A younger one has only inherited its number. */
export function isWriterAlive({ pid, time }: AuditRecord): boolean {
  if (!Number.isInteger(pid) || pid <= 0 || !exists(pid)) return false
  // Without /proc, only the boot is known.
  const { state, startTime = 0 } = readStat(String(pid)) ?? {}
  const startedAt = Date.now() - (uptime() - startTime / TICKS_A_SECOND) * 1000
  return state !== 'Z' && startedAt <= Date.parse(time) + CLOCK_DRIFT_MS
}

function exists(pid: number): boolean {
  try {
    return process.kill(pid, 0)
  } catch (error) {
    return codeOf(error) === 'EPERM'
  }
}
