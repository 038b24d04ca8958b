// Where a run keeps the unstaged work that it hides: in git's own folder, which no "git clean" reaches.
import { existsSync, readdirSync, rmSync } from 'node:fs'
import { statOf } from '../base/files.js'
import { remove } from '../base/remove.js'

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

export function backupPaths(gitFolder: string, runId: string): BackupPaths {
  const folder = `${gitFolder}/${FOLDER}/${runId}`
  return {
    folder,
    unstaged: `${folder}/unstaged`,
    replaced: `${folder}/replaced`,
    scratch: `${folder}/scratch`,
    manifest: `${folder}/manifest.json`,
  }
}

/** Those of runs that go on, or were killed, the latest first. Every command asks, so it is cheap. */
export function openBackups(gitFolder: string): BackupPaths[] {
  return allBackups(gitFolder).filter(isOpen).reverse()
}

export function pruneBackups(gitFolder: string): void {
  for (const paths of allBackups(gitFolder)) {
    const age = Date.now() - (statOf(paths.folder)?.mtimeMs ?? Infinity)
    if (age > KEEP_REPLACED_MS && !isOpen(paths)) {
      rmSync(paths.folder, { recursive: true, force: true })
    }
  }
}

/** Only once all that was hidden is back. */
export function discardBackup({
  folder,
  unstaged,
  replaced,
  scratch,
  manifest,
}: BackupPaths): void {
  for (const path of [unstaged, scratch, existsSync(replaced) ? manifest : folder]) remove(path)
}

function isOpen({ manifest, unstaged }: BackupPaths): boolean {
  return existsSync(manifest) || existsSync(unstaged)
}

function allBackups(gitFolder: string): BackupPaths[] {
  const parent = `${gitFolder}/${FOLDER}`
  try {
    const runIds = existsSync(parent) ? readdirSync(parent) : []
    return runIds.sort().map((runId) => backupPaths(gitFolder, runId))
  } catch {
    return [] // Another user's.
  }
}
