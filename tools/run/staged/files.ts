import * as fs from 'node:fs'
import { dirname, join } from 'node:path'
import { codeOf } from '../../base/errors.js'
import { hashFile } from '../../base/hash.js'

export const ABSENT = 'absent'

export function statsOf(path: string): fs.Stats | undefined {
  try {
    return fs.lstatSync(path, { throwIfNoEntry: false })
  } catch (error) {
    if (codeOf(error) === 'ENOTDIR') return undefined
    throw error
  }
}

/** Equal for two files that git would store alike. */
export function stampOf(path: string): string {
  const stats = statsOf(path)
  if (!stats) return ABSENT
  if (stats.isSymbolicLink()) return `link ${fs.readlinkSync(path)}`
  return stats.isFile() ? `${stats.mode & 0o100} ${hashFile(path)}` : 'other'
}

export function move(from: string, to: string): void {
  fs.mkdirSync(dirname(to), { recursive: true })
  try {
    fs.renameSync(from, to)
  } catch (error) {
    // A linked work tree may be on another disk than its git folder.
    if (codeOf(error) !== 'EXDEV') throw error
    fs.cpSync(from, to, { recursive: true, verbatimSymlinks: true })
    fs.rmSync(from, { recursive: true })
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
    if (isFolder && fs.readdirSync(join(top, folder)).length === 0) fs.rmdirSync(join(top, folder))
  }
}

export function someOf(paths: readonly string[]): string {
  const more = paths.length > 5 ? ` and ${paths.length - 5} more` : ''
  return `${paths.slice(0, 5).join(', ')}${more}`
}
