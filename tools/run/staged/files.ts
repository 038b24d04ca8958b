import {
  chmodSync,
  chownSync,
  cpSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readlinkSync,
  renameSync,
  rmdirSync,
  rmSync,
  type Stats,
} from 'node:fs'
import { dirname, join } from 'node:path'
import { codeOf } from '../../base/errors.js'
import { hashFile } from '../../base/hash.js'
import { giveAllToFolderOwner } from '../../process/ownership.js'

export const ABSENT = 'absent'

export function statsOf(path: string): Stats | undefined {
  try {
    return lstatSync(path, { throwIfNoEntry: false })
  } catch (error) {
    if (codeOf(error) === 'ENOTDIR') return undefined
    throw error
  }
}

/** Equal for two files that git would store alike. */
export function stampOf(path: string): string {
  const stats = statsOf(path)
  if (!stats) return ABSENT
  if (stats.isSymbolicLink()) return `link ${readlinkSync(path)}`
  return stats.isFile()
    ? `${isExecutable(stats) ? 'executable' : 'file'} ${hashFile(path)}`
    : 'other'
}

export function isExecutable({ mode }: Stats): boolean {
  return (mode & 0o100) !== 0
}

/** Gives a file the permissions and the owner of another. git stores only `executable`. */
export function copyAccess(from: Stats, to: string, executable: boolean): void {
  try {
    chownSync(to, from.uid, from.gid)
  } catch {
    // Only root can give a file away.
  }
  const { mode } = from
  const toggled = executable ? mode | ((mode & 0o444) >> 2) : mode & ~0o111
  chmodSync(to, executable === isExecutable(from) ? mode : toggled)
}

/** All below a folder but its folders, following no link. For what is no folder, the empty path. */
export function filesIn(path: string): string[] {
  const stats = statsOf(path)
  if (!stats?.isDirectory()) return stats ? [''] : []
  return readdirSync(path).flatMap((name) =>
    filesIn(join(path, name)).map((below) => join(name, below)),
  )
}

export function move(from: string, to: string): void {
  const made = mkdirSync(dirname(to), { recursive: true })
  if (made) giveAllToFolderOwner(made)
  try {
    renameSync(from, to)
  } catch (error) {
    // A linked work tree may be on another disk than its git folder.
    if (codeOf(error) !== 'EXDEV') throw error
    // Through a draft, so that a kill leaves no half of a file under the file's name.
    const draft = join(dirname(to), `.ops-draft-${process.pid}`)
    cpSync(from, draft, { recursive: true, verbatimSymlinks: true })
    renameSync(draft, to)
    rmSync(from, { recursive: true })
  }
}

/** The path itself, or the first part of the way there that is not a folder. */
export function firstNonFolder(top: string, path: string): string {
  for (const { index } of path.matchAll(/\//g)) {
    const part = path.slice(0, index)
    if (!statsOf(join(top, part))?.isDirectory()) return part
  }
  return path
}

/** Removes the folders on the way to `path` that are empty, from the inside out to `last`. */
export function removeEmptyFolders(top: string, path: string, last: string): void {
  for (let folder = dirname(path); `${folder}/`.startsWith(`${last}/`); folder = dirname(folder)) {
    const isFolder = statsOf(join(top, folder))?.isDirectory()
    if (isFolder && readdirSync(join(top, folder)).length === 0) rmdirSync(join(top, folder))
  }
}
