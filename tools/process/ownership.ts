// What root makes in another user's checkout, under sudo or in a container, is given to that user.
import { lchownSync, lstatSync, readdirSync, statSync } from 'node:fs'
import { dirname, join } from 'node:path'

export function isRoot(): boolean {
  return process.geteuid?.() === 0
}

/** Does nothing unless this is root, and the path is root's in a folder that is not. */
export function giveToFolderOwner(path: string): void {
  if (!isRoot()) return
  try {
    const { uid, gid } = statSync(dirname(path))
    if (uid === 0) return
    const stats = lstatSync(path)
    // A file with a second name may be one of root's own, from elsewhere.
    if (stats.uid === 0 && (stats.isDirectory() || stats.nlink === 1)) lchownSync(path, uid, gid)
  } catch {
    // It is gone, or the file system has no owners.
  }
}

/** The same for a folder and all in it. It follows no link. */
export function giveAllToFolderOwner(path: string): void {
  try {
    if (!isRoot() || statSync(dirname(path)).uid === 0) return
    giveToFolderOwner(path)
    if (!lstatSync(path).isDirectory()) return
    for (const name of readdirSync(path)) giveAllToFolderOwner(join(path, name))
  } catch {
    // Another process has removed it.
  }
}
