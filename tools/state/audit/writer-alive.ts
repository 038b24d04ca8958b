import { uptime } from 'node:os'
import { isPidInUse, TICKS_A_SECOND } from '../../process/alive.js'
import { readStat } from '../../process/list-processes.js'
import { lifeOfHolder } from '../holders.js'
import type { AuditRecord } from './record.js'
import { lifelineOfRun } from './unended.js'

const CLOCK_DRIFT_MS = 60_000

/** Is the process that wrote a start record still there? */
export function isWriterAlive(root: string, { runId, pid, time }: AuditRecord): boolean {
  const lifeline = lifelineOfRun(root, runId)
  if (lifeline) return lifeOfHolder(root, { lifeline }) !== 'dead'
  // The first release wrote only a pid, which a younger process may have inherited.
  if (!Number.isInteger(pid) || pid <= 0 || !isPidInUse(pid)) return false
  // Without /proc, only the boot is known.
  const { state, startTime = 0 } = readStat(String(pid)) ?? {}
  const startedAt = Date.now() - (uptime() - startTime / TICKS_A_SECOND) * 1000
  return state !== 'Z' && startedAt <= Date.parse(time) + CLOCK_DRIFT_MS
}
