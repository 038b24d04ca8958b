import { readFileSync, renameSync, writeFileSync } from 'node:fs'
import { basename } from 'node:path'
import { reachMilestone } from '../../process/compile-cache/main.js'
import type { Backup } from './backup.js'
import { copyAccess, firstNonFolder, isExecutable, move, stampOf, statsOf } from './files.js'
import { lineEndsAdapter } from './line-ends.js'
import type { HiddenFile } from './manifest.js'
import { isHidden, putBack } from './put-back.js'

/** Swaps the files that have unstaged changes for their staged versions, and back. */
export class HiddenWork {
  private files: HiddenFile[] = []
  private readonly top: string

  constructor(private readonly backup: Backup) {
    this.top = backup.before.top
  }

  get isEmpty(): boolean {
    return this.files.length === 0
  }

  /** Of the staged versions that stand in for the hidden files. */
  stamps(): Map<string, string> {
    return new Map(this.files.map(({ path, stamp }) => [path, stamp]))
  }

  /** `.gitattributes` goes first, since it says how git writes the others, and reads a fix to them. */
  async hide(paths: string[]): Promise<void> {
    const isAttributes = (path: string): boolean => basename(path) === '.gitattributes'
    if (paths.some(isAttributes)) await this.swap(paths.filter(isAttributes))
    await this.swap(paths.filter((path) => !isAttributes(path)))
  }

  /** Those of the paths that a hidden `.gitignore` of the person's ignores. */
  async ignoredAmong(paths: string[]): Promise<Set<string>> {
    const { before, paths: backup } = this.backup
    const isInBackup = ({ path, wasThere }: HiddenFile): boolean =>
      wasThere && basename(path) === '.gitignore'
    if (paths.length === 0 || !this.files.some(isInBackup)) return new Set()
    const query = ['check-ignore', '--no-index', '-z', '--stdin']
    const place = [`--git-dir=${before.gitFolder}`, `--work-tree=${backup.unstaged}`]
    // It fails if it finds none.
    const text = await before
      .git(['-C', backup.unstaged, ...place, ...query], paths)
      .catch(() => '')
    return new Set(text.split('\0'))
  }

  private async swap(paths: string[]): Promise<void> {
    const { top, backup } = this
    const writing = paths.length > 0 ? backup.stagedVersions(paths) : undefined
    let staged: string | undefined
    try {
      backup.record(this.files)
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
    backup.record([...this.files, ...files])
    this.files = [...this.files, ...files]
    for (const file of files) {
      const { path, place } = file
      if (!isHidden(backup.paths, file)) {
        move(`${top}/${place}`, `${backup.paths.unstaged}/${place}`)
      }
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
      const [baseBytes, ownBytes] = [readFileSync(base), readFileSync(own)]
      const changedBytes = readFileSync(changed)
      writeFileSync(merged, ownBytes)
      if (!baseBytes.equals(changedBytes)) {
        const adapted = lineEndsAdapter(baseBytes, ownBytes)
        const other = `${scratch}/changed`
        writeFileSync(base, adapted(baseBytes))
        writeFileSync(other, adapted(changedBytes))
        await before.git(['merge-file', '--quiet', merged, base, other])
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
