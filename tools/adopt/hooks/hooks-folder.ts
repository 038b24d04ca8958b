import { readFileSync } from 'node:fs'
import { resolve } from 'node:path'
import { isInside } from '../../base/resolve-path.js'
import { git } from '../../process/git.js'
import { statsOf } from '../../run/staged/files.js'

export interface HooksFolder {
  path: string
  /** From the top of the work tree to the root of ops: empty, or ending in a slash. */
  prefix: string
  /** The person's own git config names this folder for all their repositories. */
  isShared: boolean
}

export async function findHooksFolder(root: string): Promise<HooksFolder> {
  const [places, setting] = await Promise.all([
    git(['rev-parse', '--show-toplevel', '--show-prefix', '--git-path', 'hooks'], { cwd: root }),
    // git config fails when the key is not set.
    git(['config', '--show-scope', 'core.hooksPath'], { cwd: root }).catch(() => 'local'),
  ])
  const [top = '', prefix = '', folder = ''] = places.split('\n')
  const path = resolve(root, folder)
  return { path, prefix, isShared: !/^(local|worktree)/.test(setting) && !isInside(top, path) }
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
