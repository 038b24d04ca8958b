// File helpers that treat any error as a missing file.
import { existsSync, readFileSync, statSync, type Stats } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, resolve } from 'node:path'

/**
 * Undefined if the path is missing, or leads through a file, a loop of links or a closed folder.
 */
export function statOf(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false })
  } catch {
    return undefined
  }
}

/** Differs once a file has been written or replaced, since no program can set `ctime`. */
export function versionOf({ ino, size, mtimeMs, ctimeMs }: Stats): string {
  return `${ino} ${size} ${mtimeMs} ${ctimeMs}`
}

export function isFolder(path: string): boolean {
  return statOf(path)?.isDirectory() ?? false
}

export function isFile(path: string): boolean {
  return statOf(path)?.isFile() ?? false
}

export function textIfThere(path: string): string | undefined {
  // Making the error for a missing file would take ten times as long.
  if (!existsSync(path)) return undefined
  try {
    return readFileSync(path, 'utf8').replace(/^\uFEFF/, '')
  } catch {
    return undefined
  }
}

/** Absolute. A TMPDIR that has been removed is passed over. */
export function temporaryFolder(): string {
  return isFolder(tmpdir()) ? resolve(tmpdir()) : '/tmp'
}

/** An absolute folder, then each one above it. */
export function upwardFrom(folder: string): string[] {
  return folder === dirname(folder) ? [folder] : [folder, ...upwardFrom(dirname(folder))]
}
