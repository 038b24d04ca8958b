import * as fs from 'node:fs'
import { join } from 'node:path'
import { shellWord } from '../../generate/shell.js'
import {
  backupPaths,
  leftBackups,
  readManifest,
  writeManifest,
  type BackupPaths,
} from '../../state/backups.js'
import { move, someOf, statsOf } from './files.js'
import type { Repository } from './repository.js'

export type Note = (...lines: string[]) => void

export class Backup {
  readonly paths: BackupPaths
  /** The repository with its index as it was. git may drop the real one at any time. */
  readonly before: Repository

  constructor(
    private readonly repository: Repository,
    runId: string,
  ) {
    this.paths = backupPaths(repository.gitFolder, runId)
    this.before = repository.withIndex(join(this.paths.scratch, 'index'))
    fs.mkdirSync(this.paths.scratch, { recursive: true })
    writeManifest(this.paths, [])
    const index = statsOf(repository.indexFile)
    if (!index) return
    fs.copyFileSync(repository.indexFile, this.before.indexFile)
    // git goes by this time to spot a file that changed in the second in which it was staged.
    fs.utimesSync(this.before.indexFile, index.atime, Math.floor(index.mtimeMs / 1000))
  }

  /** Moves a file out of the way. It is kept, since a person may have saved it during the run. */
  setAside(path: string): void {
    const from = join(this.repository.top, path)
    if (statsOf(from)) move(from, join(this.paths.replaced, path))
  }

  /** Only once all that was hidden is back. */
  discard(): void {
    const doomed = statsOf(this.paths.replaced)
      ? [this.paths.unstaged, this.paths.scratch, this.paths.manifest]
      : [this.paths.folder]
    for (const path of doomed) fs.rmSync(path, { recursive: true, force: true })
  }
}

export function reportLeftBackups({ gitFolder, top }: Repository, note: Note): void {
  for (const paths of leftBackups(gitFolder)) {
    note(
      'warning: an earlier run ended while it had your unstaged changes hidden.',
      ...howToRecover(paths, top),
    )
  }
}

export function howToRecover(paths: BackupPaths, top: string): string[] {
  const { deleted = [] } = readManifest(paths)
  const { folder, unstaged } = paths
  const copy = [
    `The backup is in ${unstaged}`,
    `To put it back, over any later edits to those files: cp -RP ${shellWord(`${unstaged}/.`)} ${shellWord(top)}`,
  ]
  return [
    ...(statsOf(unstaged) ? copy : []),
    ...(deleted.length > 0 ? [`You had deleted: ${someOf(deleted)}`] : []),
    `Then remove the backup: rm -r ${shellWord(folder)}`,
  ]
}
