// Makes the files and folders of the state: private, and the checkout owner's even when root runs.
import { existsSync, mkdirSync, openSync, writeFileSync } from 'node:fs'
import { dirname } from 'node:path'
import { giveToFolderOwner } from '../process/ownership.js'

/** State holds logs and inputs, so only its owner may read it. */
const STATE_FILE_MODE = 0o600

export function makeStateFolder(path: string): void {
  if (!existsSync(dirname(path))) makeStateFolder(dirname(path))
  mkdirSync(path, { recursive: true, mode: 0o700 })
  giveToFolderOwner(path)
}

export function openStateFile(path: string, flags: string): number {
  const file = openSync(path, flags, STATE_FILE_MODE)
  giveToFolderOwner(path)
  return file
}

export function writeStateFile(
  path: string,
  content: string | Buffer,
  flags: 'w' | 'a' = 'w',
): void {
  try {
    writeFileSync(path, content, { flag: flags, mode: STATE_FILE_MODE, encoding: 'utf8' })
  } finally {
    giveToFolderOwner(path)
  }
}
