import { existsSync, realpathSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { isFolder } from '../base/files.js'
import { Failure } from '../define/failure.js'
import { OPS_FOLDER } from './paths.js'

/**
 * The nearest folder with `.ops/`, looking no further up than the top of a git work tree. In a
 * linked work tree or a submodule, `.git` is a file.
 */
export function findRoot(start: string): string {
  // On macOS only the native one corrects the case of letters, which a shell's `pwd` leaves as typed.
  for (let folder = realpathSync.native(start); ; folder = dirname(folder)) {
    if (isFolder(join(folder, OPS_FOLDER))) return folder
    if (folder === dirname(folder) || existsSync(join(folder, '.git'))) break
  }
  throw new Failure(
    'INVALID_DEFINITION',
    `There is no ${OPS_FOLDER}/ folder in ${start} or above it. ` + 'Run "ops init" to set one up.',
  )
}
