import { readFileSync, renameSync, writeFileSync } from 'node:fs'
import { reachMilestone } from '../../process/compile-cache/main.js'
import type { Backup } from './backup.js'
import { copyAccess, firstNonFolder, isExecutable, move, stampOf, statsOf } from './files.js'
import type { HiddenFile } from './manifest.js'
import { isHidden, putBack } from './put-back.js'

/** Swaps the files that have unstaged changes for their staged versions, and back. */
export class HiddenWork {
  /** Of the staged versions that stand in for the hidden files. */
  readonly stamps = new Map<string, string>()
  private files: HiddenFile[] = []
  private readonly top: string

  constructor(private readonly backup: Backup) {
    this.top = backup.before.top
  }

  get isEmpty(): boolean {
    return this.files.length === 0
  }

  async hide(paths: string[]): Promise<void> {
    const { top, backup } = this
    const writing = paths.length > 0 ? backup.stagedVersions(paths) : undefined
    let staged: string | undefined
    try {
      backup.record([])
    } finally {
      staged = await writing
    }
    if (!staged) return
    reachMilestone('hiding')
    const files = paths.map((path) => {
      const place = firstNonFolder(top, path)
      const wasThere = statsOf(`${top}/${place}`) !== undefined
      return { path, place, wasThere, stamp: stampOf(`${staged}/${path}`) }
    })
    backup.record(files)
    this.files = files
    for (const file of files) {
      const { path, place, stamp } = file
      this.stamps.set(path, stamp)
      if (!isHidden(backup.paths, file))
        move(`${top}/${place}`, `${backup.paths.unstaged}/${place}`)
      move(`${staged}/${path}`, `${top}/${path}`)
    }
  }

  /**
   * With `merge`, what has changed in a file meanwhile is added to the person's version. Gives the
   * files for which that was not done.
   */
  async restore(merge: boolean): Promise<string[]> {
    const { top, backup } = this
    const files = []
    for (const file of this.files.filter((each) => isHidden(backup.paths, each))) {
      const now = stampOf(`${top}/${file.path}`)
      const isMerged = merge && now !== file.stamp && (await this.mergeIntoBackup(file))
      files.push(isMerged ? { ...file, stamp: now } : file)
    }
    return putBack(top, backup.paths, files)
  }

  private async mergeIntoBackup({ path, place, stamp }: HiddenFile): Promise<boolean> {
    const { before } = this.backup
    const { scratch, unstaged } = this.backup.paths
    const own = `${unstaged}/${path}`
    const base = `${scratch}/base/${path}`
    const changed = `${this.top}/${path}`
    const [ownStats, changedStats] = [statsOf(own), statsOf(changed)]
    if (place !== path || !ownStats?.isFile() || !changedStats?.isFile()) return false
    const merged = `${scratch}/merged`
    try {
      await before.checkOut([path], `${scratch}/base`)
      if (!statsOf(base)?.isFile()) return false
      writeFileSync(merged, readFileSync(own))
      if (!readFileSync(base).equals(readFileSync(changed))) {
        await before.git(['merge-file', '--quiet', merged, base, changed])
      }
    } catch {
      // A conflict, a file that is not text, or a filter that fails.
      return false
    }
    const isModeFixed = isExecutable(changedStats) !== stamp.startsWith('executable')
    copyAccess(ownStats, merged, isExecutable(isModeFixed ? changedStats : ownStats))
    renameSync(merged, own)
    return true
  }
}
