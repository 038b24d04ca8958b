// Where a run keeps the unstaged work that it hides: in git's own folder, which no "git clean" reaches.
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { statOf } from '../base/files.js'
import { birthOf } from '../process/alive.js'

const FOLDER = 'ops-backup'
const KEEP_REPLACED_MS = 7 * 24 * 3600 * 1000

export interface BackupPaths {
  folder: string
  /** The person's own versions of the hidden files. */
  unstaged: string
  /** What was in the work tree when something else was put back. */
  replaced: string
  scratch: string
  manifest: string
}

interface Manifest {
  pid: number
  birth?: string
  /** The files whose deletion was not staged. */
  deleted: string[]
}

export function backupPaths(gitFolder: string, runId: string): BackupPaths {
  const folder = join(gitFolder, FOLDER, runId)
  return {
    folder,
    unstaged: join(folder, 'unstaged'),
    replaced: join(folder, 'replaced'),
    scratch: join(folder, 'scratch'),
    manifest: join(folder, 'manifest.json'),
  }
}

export function writeManifest({ manifest }: BackupPaths, deleted: string[]): void {
  const content: Manifest = { pid: process.pid, birth: birthOf(process.pid), deleted }
  writeFileSync(manifest, JSON.stringify(content))
}

export function readManifest({ manifest }: BackupPaths): Partial<Manifest> {
  try {
    return JSON.parse(readFileSync(manifest, 'utf8')) as Manifest
  } catch {
    return {}
  }
}

/** The backups in which a killed run left work. Old ones that hold none are removed on the way. */
export function leftBackups(gitFolder: string): BackupPaths[] {
  const parent = join(gitFolder, FOLDER)
  return (existsSync(parent) ? readdirSync(parent) : []).flatMap((runId) => {
    const paths = backupPaths(gitFolder, runId)
    const { pid, birth, deleted = [] } = readManifest(paths)
    if (pid && birth && birthOf(pid) === birth) return []
    if (existsSync(paths.unstaged) || deleted.length > 0) return paths
    if (Date.now() - (statOf(paths.folder)?.mtimeMs ?? Infinity) > KEEP_REPLACED_MS) {
      rmSync(paths.folder, { recursive: true, force: true })
    }
    return []
  })
}
