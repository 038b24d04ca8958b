import { mkdirSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'

/** Relative to the repository root. */
export const STATE_FOLDER = '.ops/.state'

/** State holds logs and inputs, so only its owner may read it. */
export const STATE_FILE_MODE = 0o600

/** Where the state of a repository is, whether or not there is any yet. */
export function statePath(root: string): string {
  return join(root, STATE_FOLDER)
}

/** Creates a folder inside `.ops/.state/`, which ignores itself, and gives its absolute path. */
export function stateFolder(root: string, name = ''): string {
  const folder = join(root, STATE_FOLDER, name)
  mkdirSync(folder, { recursive: true, mode: 0o700 })
  const ignoreFile = join(root, STATE_FOLDER, '.gitignore')
  // A kill or a full disk can leave it empty.
  if (!statSync(ignoreFile, { throwIfNoEntry: false })?.size) {
    writeFileSync(ignoreFile, '*\n', { mode: STATE_FILE_MODE })
  }
  return folder
}
