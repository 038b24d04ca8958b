import { copyFileSync, mkdirSync, mkdtempSync, utimesSync } from 'node:fs'
import { dirname } from 'node:path'
import { someOf } from '../../base/text.js'
import { shellWord } from '../../generate/shell.js'
import type { Holder } from '../../process/lifeline.js'
import { giveAllToFolderOwner, giveToFolderOwner } from '../../process/ownership.js'
import { backupPaths, discardBackup, type BackupPaths } from '../../state/backups.js'
import { copyAccess, filesIn, isExecutable, statsOf } from './files.js'
import { headOf, markAlive, readManifest, writeManifest, type HiddenFile } from './manifest.js'
import type { Repository } from './repository.js'
import { thisHolder } from './staging-lock.js'

const ALIVE_EVERY_MS = 50

export type Note = (...lines: string[]) => void

export class Backup {
  readonly paths: BackupPaths
  /** The repository with its index as it was. git may drop the real one at any time. */
  readonly before: Repository
  private readonly head: string
  private holder: Holder | undefined
  private heartbeat: NodeJS.Timeout | undefined

  constructor(repository: Repository, runId: string) {
    this.paths = backupPaths(repository.gitFolder, runId)
    this.before = repository.withIndex(`${this.paths.scratch}/index`)
    this.head = headOf(repository)
    mkdirSync(dirname(this.paths.folder), { recursive: true })
    giveToFolderOwner(dirname(this.paths.folder))
    // A hidden file may have been private only through the folder that held it.
    mkdirSync(this.paths.scratch, { recursive: true, mode: 0o700 })
    const index = statsOf(repository.indexFile)
    if (index) {
      copyFileSync(repository.indexFile, this.before.indexFile)
      // git goes by this time to spot a file that changed in the second in which it was staged.
      utimesSync(this.before.indexFile, index.atime, Math.floor(index.mtimeMs / 1000))
    }
  }

  /** From the first call on, a later command knows what to do if this process is killed. */
  record(files: HiddenFile[]): void {
    this.holder ??= thisHolder(this.before)
    this.heartbeat ??= setInterval(() => markAlive(this.paths), ALIVE_EVERY_MS).unref()
    writeManifest(this.paths, { ...this.holder, head: this.head, files })
    giveAllToFolderOwner(this.paths.folder)
  }

  /**
   * Writes the staged versions into a new folder, with the permissions of the files in the work
   * tree. git is not let write there: it would outlive a kill, and overwrite what was put back.
   */
  async stagedVersions(paths: readonly string[]): Promise<string> {
    const folder = mkdtempSync(`${this.paths.scratch}/staged-`)
    await this.before.checkOut(paths, folder)
    let tracksModes: boolean | undefined
    for (const path of paths) {
      const [own, staged] = [`${this.before.top}/${path}`, `${folder}/${path}`].map(statsOf)
      if (!own?.isFile() || !staged?.isFile()) continue
      const isModeChange =
        isExecutable(own) !== isExecutable(staged) &&
        (tracksModes ??= await this.before.tracksModes())
      copyAccess(own, `${folder}/${path}`, isExecutable(isModeChange ? staged : own))
    }
    return folder
  }

  discard(): void {
    clearInterval(this.heartbeat)
    discardBackup(this.paths)
    giveAllToFolderOwner(this.paths.folder)
  }

  /** Leaves it to the next command, though this process may live on. */
  abandon(): void {
    clearInterval(this.heartbeat)
    try {
      writeManifest(this.paths, { head: this.head, files: readManifest(this.paths).files ?? [] })
    } catch {
      // It then counts as left once this process has ended.
    }
  }
}

export function howToRecover(paths: BackupPaths, top: string): string[] {
  const { deleted } = readManifest(paths)
  const { folder, unstaged } = paths
  const copy = [
    `The backup is in ${unstaged}`,
    `To put it back, over any later edits to those files: cp -RP ${shellWord(`${unstaged}/.`)} ${shellWord(top)}`,
  ]
  return [
    ...(filesIn(unstaged).length > 0 ? copy : []),
    ...(deleted.length > 0 ? [`You had deleted: ${someOf(deleted)}`] : []),
    `Then remove the backup: rm -r ${shellWord(folder)}`,
  ]
}
