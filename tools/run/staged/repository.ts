import { existsSync } from 'node:fs'
import { resolve } from 'node:path'
import { quote } from '../../base/text.js'
import { Failure } from '../../define/failure.js'
import { withoutSecrets } from '../../policy/secrets.js'
import { git, type GitOptions } from '../../process/git.js'

/** One line of `git diff --raw`. */
export interface Change {
  path: string
  status: string
  /** The mode after the change. */
  mode: string
}

// Whatever the person's config says, so that the list means the same everywhere.
const DIFF = [
  '-c',
  'diff.autoRefreshIndex=true',
  'diff',
  '--raw',
  '-z',
  '--no-renames',
  '--ignore-submodules=all',
]

/** A git work tree, seen through one index. Paths are relative to `top`. */
export class Repository {
  private constructor(
    readonly top: string,
    readonly gitFolder: string,
    /** From `top` to the root of ops: empty, or ending in a slash. */
    readonly prefix: string,
    readonly indexFile: string,
    private readonly confine: GitOptions['confine'],
  ) {}

  static async open(root: string, confine: GitOptions['confine']): Promise<Repository> {
    const query = ['--show-toplevel', '--absolute-git-dir', '--show-prefix']
    const answer = await git(['rev-parse', ...query], { cwd: root, confine })
    const [top = '', gitFolder = '', prefix = ''] = answer.split('\n')
    const indexFile = resolve(top, process.env.GIT_INDEX_FILE || `${gitFolder}/index`)
    return new Repository(top, gitFolder, prefix, indexFile, confine)
  }

  withIndex(indexFile: string): Repository {
    return new Repository(this.top, this.gitFolder, this.prefix, indexFile, this.confine)
  }

  git(args: string[], lines?: readonly string[]): Promise<string> {
    return git(args, {
      cwd: this.top,
      env: { ...withoutSecrets(process.env), GIT_INDEX_FILE: this.indexFile },
      input: lines?.map((line) => `${line}\0`).join(''),
      confine: this.confine,
    })
  }

  staged(): Promise<Change[]> {
    return this.diff('--cached')
  }

  /** Without what `git add -N` announced: no commit holds that, so it counts as untracked. */
  async unstaged(): Promise<string[]> {
    const changes = await this.diff()
    return changes
      .filter(({ status }) => status !== 'A')
      .map(({ path }) => path)
      .filter(isUtf8Name)
  }

  async untracked(): Promise<string[]> {
    const paths = await this.list('--others', '--exclude-standard')
    // A repository inside this one is listed as a folder.
    return paths.filter((path) => !path.endsWith('/') && isUtf8Name(path))
  }

  /** From each path to its line, as `update-index --index-info` reads it. */
  async entries(): Promise<Map<string, string>> {
    const lines = await this.list('--stage')
    return new Map(lines.map((line) => [line.slice(line.indexOf('\t') + 1), line]))
  }

  /** Writes the files as the index has them. Unlike `git checkout`, it fires no hook. */
  async checkOut(paths: readonly string[], folder?: string): Promise<void> {
    const target = folder ? [`--prefix=${folder}/`] : []
    await this.git(['checkout-index', '--force', ...target, '-z', '--stdin'], paths)
  }

  async stage(paths: readonly string[]): Promise<void> {
    // The index of "git commit -a" is git's lock file. Creating it anew would block all of git.
    if (this.isLock && !existsSync(this.indexFile)) {
      throw new Failure('CANCELLED', 'git has given up the commit, so nothing was staged.')
    }
    await this.git(['update-index', '--add', '--remove', '--replace', '-z', '--stdin'], paths)
  }

  /** Makes these paths in the index what they are in another. */
  async takeEntries(paths: readonly string[], from: Map<string, string>): Promise<void> {
    const absent = paths.filter((path) => !from.has(path))
    await this.git(['update-index', '--force-remove', '-z', '--stdin'], absent)
    await this.git(
      ['update-index', '-z', '--index-info'],
      paths.flatMap((path) => from.get(path) ?? []),
    )
  }

  /** git made this index for one commit, and drops it if that fails. */
  get isLock(): boolean {
    return this.indexFile.endsWith('.lock')
  }

  private async list(...flags: string[]): Promise<string[]> {
    return (await this.git(['ls-files', '-z', ...flags])).split('\0').slice(0, -1)
  }

  private async diff(...flags: string[]): Promise<Change[]> {
    const text = await this.git([...DIFF, ...flags])
    const changes = [...text.matchAll(/:\d+ (\d+) \S+ \S+ (\w)\0([^\0]+)\0/g)].map(
      ([, mode = '', status = '', path = '']) => ({ path, status, mode }),
    )
    const conflict = changes.find(({ status }) => status === 'U')
    if (!conflict) return changes
    throw new Failure(
      'FAILED',
      `${quote(conflict.path)} has a conflict. Resolve it, then "git add" it.`,
    )
  }
}

/** Bytes that are not UTF-8 decode to U+FFFD, and the name then leads to no file. */
export function isUtf8Name(path: string): boolean {
  return !path.includes('\uFFFD')
}
