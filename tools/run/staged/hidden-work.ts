import * as fs from 'node:fs'
import { join } from 'node:path'
import { writeManifest } from '../../state/backups.js'
import type { Backup } from './backup.js'
import { ABSENT, firstNonFolder, move, removeEmptyFolders, stampOf, statsOf } from './files.js'

interface Hidden {
  path: string
  /** What stood there: the path, or a part of the way to it that was missing or no folder. */
  place: string
  /** Of the staged version, once that is in the work tree. */
  stamp?: string
}

/** Swaps the files that have unstaged changes for their staged versions, and back. */
export class HiddenWork {
  private files: Hidden[] = []
  private readonly moved = new Set<string>()
  private hasCheckedOut = false
  private readonly top: string

  constructor(private readonly backup: Backup) {
    this.top = backup.before.top
  }

  async hide(paths: string[]): Promise<void> {
    const { top, backup } = this
    this.files = paths.map((path) => ({ path, place: firstNonFolder(top, path) }))
    const present = new Set(
      this.files.map(({ place }) => place).filter((place) => statsOf(join(top, place))),
    )
    writeManifest(
      backup.paths,
      this.files.filter(({ place }) => !present.has(place)).map(({ path }) => path),
    )
    for (const place of present) {
      move(join(top, place), join(backup.paths.unstaged, place))
      this.moved.add(place)
    }
    this.hasCheckedOut = true
    await backup.before.checkOut(paths)
    for (const file of this.files) file.stamp = stampOf(join(top, file.path))
  }

  /**
   * With `merge`, what has changed in a file meanwhile is added to the person's version. Gives the
   * files for which that was not done.
   */
  async restore(merge: boolean): Promise<string[]> {
    const { top, backup } = this
    const unmerged = []
    for (const { path, place, stamp } of this.hasCheckedOut ? this.files : []) {
      const now = stampOf(join(top, path))
      const isSpare = now === stamp || now === ABSENT
      if (isSpare || (merge && (await this.mergeIntoBackup(path)))) {
        if (now !== ABSENT) fs.rmSync(join(top, path))
      } else {
        backup.setAside(path)
        unmerged.push(path)
      }
      removeEmptyFolders(top, path, place)
    }
    for (const place of this.moved) {
      backup.setAside(place)
      move(join(backup.paths.unstaged, place), join(top, place))
      // A new time stamp makes tools such as make rebuild what a step built from the staged version.
      fs.lutimesSync(join(top, place), new Date(), new Date())
    }
    return unmerged
  }

  private async mergeIntoBackup(path: string): Promise<boolean> {
    const { before } = this.backup
    const { scratch, unstaged } = this.backup.paths
    const [own, base, changed] = [
      join(unstaged, path),
      join(scratch, 'base', path),
      join(this.top, path),
    ]
    await before.checkOut([path], join(scratch, 'base'))
    if (!this.moved.has(path) || ![own, base, changed].every((file) => statsOf(file)?.isFile())) {
      return false
    }
    const merged = join(scratch, 'merged')
    fs.copyFileSync(own, merged)
    try {
      if (!fs.readFileSync(base).equals(fs.readFileSync(changed))) {
        await before.git(['merge-file', '--quiet', merged, base, changed])
      }
    } catch {
      // A conflict, or a file that is not text.
      return false
    }
    const modeOf = (file: string): number => fs.statSync(file).mode
    fs.chmodSync(merged, modeOf(modeOf(changed) === modeOf(base) ? own : changed))
    fs.renameSync(merged, own)
    return true
  }
}
