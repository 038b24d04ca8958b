// write-file-atomic would not do: it takes a short write on a full disk for a whole one, and a kill
// leaves its draft among the files that the user commits.
import * as fs from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import { codeOf } from '../base/errors.js'
import { giveAllToFolderOwner, giveToFolderOwner } from '../process/ownership.js'

export interface Content {
  bytes: Buffer | string
  executable: boolean
  /** The file holds the user's own text, so its write is flushed to disk, which is slow. */
  irreplaceable: boolean
}

/** Replaces a file atomically. The file keeps its mode, and a link stays a link. */
export function replaceFile(path: string, content: Content, draftFolder?: () => string): void {
  const target = followLinks(path)
  const made = fs.mkdirSync(dirname(target), { recursive: true })
  if (made) giveAllToFolderOwner(made)
  try {
    if (draftFolder) return replaceThrough(draftFolder(), target, content)
  } catch {
    // That folder may be read-only, or on another mount.
  }
  replaceThrough(dirname(target), target, content)
}

function replaceThrough(folder: string, target: string, content: Content): void {
  const draft = join(folder, `.ops-draft-${crypto.randomUUID()}`)
  const before = fs.statSync(target, { throwIfNoEntry: false })
  try {
    fs.writeFileSync(draft, content.bytes, { mode: before?.mode, flush: content.irreplaceable })
    // As in a container that has the user's checkout mounted.
    if (before && process.getuid?.() === 0) keepOwner(draft, before)
    const { mode } = before ?? fs.statSync(draft)
    // Whoever may read an executable file may run it.
    fs.chmodSync(draft, content.executable ? mode | ((mode & 0o444) >> 2) : mode)
    fs.renameSync(draft, target)
    if (!before) giveToFolderOwner(target)
  } catch (error) {
    fs.rmSync(draft, { force: true })
    throw error
  }
}

function keepOwner(path: string, { uid, gid }: fs.Stats): void {
  try {
    fs.chownSync(path, uid, gid)
  } catch {
    // In a user namespace, even root may be unable to change a file's owner.
  }
}

/** Unlike `realpath`, it also follows a link whose target does not exist yet. */
export function followLinks(path: string): string {
  try {
    return fs.realpathSync.native(path)
  } catch (error) {
    if (codeOf(error) !== 'ENOENT') throw error
  }
  if (!fs.lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()) return path
  return followLinks(resolve(fs.realpathSync.native(dirname(path)), fs.readlinkSync(path)))
}
