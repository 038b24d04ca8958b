import { existsSync, readFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { isInside } from '../../base/resolve-path.js'
import { Failure } from '../../define/failure.js'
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

/** git runs no hook here, so there is no folder to look at or to write to. */
export class HooksAreOff extends Failure {
  readonly why: string
  readonly fix: string

  constructor(scope: string) {
    const isOfShell = scope === 'command'
    const source = isOfShell ? "this shell's GIT_CONFIG_* variables" : `the ${scope} git config`
    const why = `git runs no hooks here: core.hooksPath is turned off by ${source}.`
    const fix = isOfShell
      ? "Gemini CLI's shell does that. Install hooks and commit from an ordinary terminal."
      : `Run "git config --${scope} --unset core.hooksPath".`
    super('UNAVAILABLE', `${why} ${fix}`)
    this.why = why
    this.fix = fix
  }
}

export async function findHooksFolder(root: string): Promise<HooksFolder> {
  const [places, setting] = await Promise.all([
    git(['rev-parse', ...PLACES], { cwd: root }),
    // git config fails when the key is not set.
    git(['config', '--show-scope', 'core.hooksPath'], { cwd: root }).catch(() => 'local'),
  ])
  const [, offIn] = /^(\w+)\t(?:\/dev\/null)?\n$/.exec(setting) ?? []
  if (offIn) throw new HooksAreOff(offIn)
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
