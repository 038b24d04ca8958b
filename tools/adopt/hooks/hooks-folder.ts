import { existsSync, readFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { isInside } from '../../base/resolve-path.js'
import { git } from '../../process/git.js'
import { statsOf } from '../../run/staged/files.js'

export interface HooksFolder {
  path: string
  /** From the top of the work tree to the root of ops: empty, or ending in a slash. */
  prefix: string
  /** The person's own git config names this folder for all their repositories. */
  isShared: boolean
  /** This is a linked work tree, and the folder serves the main checkout too. */
  isBorrowed: boolean
}

const PLACES = ['--show-toplevel', '--show-prefix', '--git-path', 'hooks', '--absolute-git-dir']

export async function findHooksFolder(root: string): Promise<HooksFolder> {
  const [places, setting] = await Promise.all([
    git(['rev-parse', ...PLACES], { cwd: root }),
    // git config fails when the key is not set.
    git(['config', '--show-scope', 'core.hooksPath'], { cwd: root }).catch(() => 'local'),
  ])
  const [top = '', prefix = '', folder = '', gitFolder = ''] = places.split('\n')
  const path = resolve(root, folder)
  const isOutside = !isInside(top, path)
  return {
    path,
    prefix,
    isShared: isOutside && !/^(local|worktree)/.test(setting),
    isBorrowed: isOutside && existsSync(join(gitFolder, 'commondir')),
  }
}

/** Undefined if nothing is there, and empty for what cannot be read, such as a broken link. */
export function readHook(file: string): string | undefined {
  if (!statsOf(file)) return undefined
  try {
    return readFileSync(file, 'utf8')
  } catch {
    return ''
  }
}
