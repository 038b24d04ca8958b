import { lstatSync, readdirSync, statSync, unlinkSync } from 'node:fs'
import { lifelineOfRun } from './audit/unended.js'
import { writeStateFile } from './files.js'
import { STATE_FOLDER } from './folder.js'
import { lifeOfHolder } from './holders.js'
import { RUN_ID_PATTERN } from './run-id.js'
import { readService } from './services.js'

const HOUR_MS = 3_600_000
/** Each folder, and what the names of our files in it are, up to the first dot. */
const FOLDERS = new Map([
  ['logs', RUN_ID_PATTERN],
  ['data', RUN_ID_PATTERN],
  ['errors', RUN_ID_PATTERN],
  ['runs', RUN_ID_PATTERN],
  ['requests', RUN_ID_PATTERN],
  ['sessions', /^[0-9a-f]{32}$/],
])

export const KEPT = { days: 30, gigabytes: 1 } as const

interface RunFile {
  id: string
  path: string
  size: number
  ageMs: number
}

/** Removes what old runs left, at most once an hour. It never throws, and never touches a record. */
export function pruneRunFiles(root: string): void {
  const state = `${root}/${STATE_FOLDER}`
  const stamp = `${state}/pruned`
  attempt(() => {
    const sweptAt = statSync(stamp, { throwIfNoEntry: false })?.mtimeMs ?? 0
    // A stamp far in the future, from a wrong clock, must not put off every sweep.
    if (Math.abs(Date.now() - sweptAt) < HOUR_MS) return
    // A full disk refuses the stamp, and needs the sweep most.
    attempt(() => writeStateFile(stamp, ''))
    const files = [...FOLDERS].flatMap(([folder, ours]) => runFilesIn(`${state}/${folder}`, ours))
    sweep(files, (runId) => isRunning(root, runId))
  })
}

/** A quiet service may write nothing for months. One of the first release has only its record. */
function isRunning(root: string, runId: string): boolean {
  const lifeline = lifelineOfRun(root, runId)
  return lifeline ? lifeOfHolder(root, { lifeline }) !== 'dead' : !!readService(root, runId)
}

function sweep(files: RunFile[], isInUse: (id: string) => boolean): void {
  let total = files.reduce((sum, { size }) => sum + size, 0)
  for (const { id, path, size, ageMs } of files.sort((a, b) => b.ageMs - a.ageMs)) {
    const isDue = ageMs > KEPT.days * 24 * HOUR_MS || total > KEPT.gigabytes * 1024 ** 3
    if (!isDue || ageMs < HOUR_MS) return
    if (isInUse(id)) continue
    attempt(() => unlinkSync(path))
    total -= size
  }
}

function runFilesIn(folder: string, ours: RegExp): RunFile[] {
  const names = attempt(() => readdirSync(folder)) ?? []
  return names.flatMap((name) => {
    const id = name.replace(/\..*/s, '')
    if (!ours.test(id)) return []
    const path = `${folder}/${name}`
    const stats = attempt(() => lstatSync(path))
    return stats?.isFile() ? { id, path, size: stats.size, ageMs: Date.now() - stats.mtimeMs } : []
  })
}

/** Another process may be sweeping too, and no run should fail over housekeeping. */
function attempt<Value>(work: () => Value): Value | undefined {
  try {
    return work()
  } catch {
    return undefined
  }
}
