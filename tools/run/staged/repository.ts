import { existsSync, realpathSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { messageOf } from '../../base/errors.js'
import { statOf, textIfThere, versionOf } from '../../base/files.js'
import { quote } from '../../base/text.js'
import { Failure } from '../../define/failure.js'
import { findGitPlace } from '../../process/git-folder.js'
import { GitShell } from '../../process/git-shell.js'
import { git, type GitOptions } from '../../process/git.js'

/** One line of `git diff --raw`. */
export interface Change {
  path: string
  status: string
  /** The mode after the change. */
  mode: string
}

/** How the work tree differs from the index. What `git add -N` announced is in neither list. */
export interface Status {
  unstaged: string[]
  untracked: string[]
}

// Whatever the person's config says, so that the lists mean the same everywhere.
const STAGED = ['diff', '--cached', '--raw', '-z', '--no-renames']
const STATUS = [
  '--no-optional-locks',
  ...['status', '--porcelain', '-z', '--no-renames', '--ignore-submodules=all'],
]

const LAYOUT_VARIABLES = ['GIT_DIR', 'GIT_WORK_TREE', 'GIT_COMMON_DIR', 'GIT_CEILING_DIRECTORIES']
const BUSY_INDEX_TRIES = 50
const BUSY_INDEX_WAIT_MS = 100

/** How git is started. */
export interface GitAccess extends Pick<GitOptions, 'env' | 'confine'> {
  /** Some of the environment is withheld, and a filter may need it. */
  lacksSecrets: boolean
}

/** A git work tree, seen through one index. Paths are relative to `top`. */
export class Repository {
  private constructor(
    readonly top: string,
    readonly gitFolder: string,
    /** From `top` to the root of ops: empty, or ending in a slash. */
    readonly prefix: string,
    readonly indexFile: string,
    private readonly access: GitAccess,
    private readonly shell: GitShell,
  ) {}

  static async open(root: string, access: GitAccess): Promise<Repository> {
    const query = ['rev-parse', '--show-toplevel', '--absolute-git-dir', '--show-prefix']
    const [top = '', gitFolder = '', prefix = ''] =
      ordinaryLayout(root) ?? (await git(query, { ...access, cwd: root })).split('\n')
    const shell = new GitShell({ ...access, cwd: top })
    return new Repository(top, gitFolder, prefix, indexOf(top, gitFolder), access, shell)
  }

  withIndex(indexFile: string): Repository {
    return new Repository(this.top, this.gitFolder, this.prefix, indexFile, this.access, this.shell)
  }

  git(args: string[], lines?: readonly string[]): Promise<string> {
    return this.shell.run(args, this.indexFile, lines)
  }

  /** Also for those that `withIndex` gave. */
  close(): void {
    this.shell.close()
  }

  /** git replaces the index whenever it changes it. */
  indexVersion(): string | undefined {
    const index = statOf(this.indexFile)
    return index && versionOf(index)
  }

  async staged(): Promise<Change[]> {
    const text = await this.git([...STAGED, '--ignore-submodules=all'])
    const changes = [...text.matchAll(/:\d+ (\d+) \S+ \S+ (\w)\0([^\0]+)\0/g)].map(
      ([, mode = '', status = '', path = '']) => ({ path, status, mode }),
    )
    const conflict = changes.find(({ status }) => status === 'U')
    if (conflict) throw conflictIn(conflict.path)
    return changes
  }

  /** One pass over the work tree. Unless asked, it spares the search for untracked files. */
  async status({ withUntracked }: { withUntracked: boolean }): Promise<Status> {
    const text = await this.git([...STATUS, `--untracked-files=${withUntracked ? 'all' : 'no'}`])
    const status: Status = { unstaged: [], untracked: [] }
    for (const line of text.split('\0').slice(0, -1)) {
      const [code, path] = [line.slice(0, 2), line.slice(3)]
      if (code.includes('U') || code === 'AA' || code === 'DD') throw conflictIn(path)
      // A repository inside this one is listed as a folder.
      if (path.endsWith('/') || !isUtf8Name(path)) continue
      if (code === '??') status.untracked.push(path)
      else if (code[1] !== ' ' && code[1] !== 'A') status.unstaged.push(path)
    }
    return status
  }

  /** From each path to its line, as `update-index --index-info` reads it. */
  async entries(): Promise<Map<string, string>> {
    const lines = await this.list('--stage')
    return new Map(lines.map((line) => [line.slice(line.indexOf('\t') + 1), line]))
  }

  /** Writes the files into a folder, as the index has them. Unlike `git checkout`, it fires no hook. */
  async checkOut(paths: readonly string[], folder: string): Promise<void> {
    await this.git(['checkout-index', '--force', `--prefix=${folder}/`, '-z', '--stdin'], paths)
  }

  async tracksModes(): Promise<boolean> {
    const answer = await this.git(['config', '--type=bool', '--default=true', 'core.fileMode'])
    return answer.trim() === 'true'
  }

  /** What a sparse checkout leaves out, and what git is told to assume unchanged. */
  async unwatched(): Promise<Set<string>> {
    const lines = await this.list('-v')
    return new Set(lines.filter((line) => /^[Sa-z]/.test(line)).map((line) => line.slice(2)))
  }

  /** Those that go through a filter which may lack its key, and then lets plain text through. */
  async unsafeToStage(paths: readonly string[]): Promise<Set<string>> {
    if (!this.access.lacksSecrets || paths.length === 0) return new Set()
    const text = await this.git(['check-attr', '-z', '--stdin', 'filter'], paths)
    const answers = [...text.matchAll(/([^\0]+)\0filter\0([^\0]*)\0/g)]
    const filtered = answers.filter(([, , name = '']) => !/^(unspecified|unset|lfs)$/.test(name))
    return new Set(filtered.map(([, path = '']) => path))
  }

  /** Unlike `staged`, it counts submodules. */
  async hasNothingStaged(): Promise<boolean> {
    return (await this.git([...STAGED, '--ignore-submodules=none'])) === ''
  }

  async stage(paths: readonly string[]): Promise<void> {
    // The index of "git commit -a" is git's lock file. Creating it anew would block all of git.
    if (this.isLock && !existsSync(this.indexFile)) {
      throw new Failure('CANCELLED', 'git has given up the commit, so nothing was staged.')
    }
    await this.updateIndex(['--add', '--remove', '--replace', '-z', '--stdin'], paths)
  }

  /** Makes these paths in the index what they are in another. */
  async takeEntries(paths: readonly string[], from: Map<string, string>): Promise<void> {
    const absent = paths.filter((path) => !from.has(path))
    await this.updateIndex(['--force-remove', '-z', '--stdin'], absent)
    await this.updateIndex(
      ['-z', '--index-info'],
      paths.flatMap((path) => from.get(path) ?? []),
    )
  }

  /** git made this index for one commit, and drops it if that fails. */
  get isLock(): boolean {
    return this.indexFile.endsWith('.lock')
  }

  /** An editor's `git status`, or another commit, may have the index locked for a moment. */
  private async updateIndex(flags: string[], lines: readonly string[]): Promise<void> {
    for (let tries = 1; ; tries++) {
      try {
        return void (await this.git(['update-index', ...flags], lines))
      } catch (error) {
        const isBusy = messageOf(error).includes(`${this.indexFile}.lock`)
        if (!isBusy || tries === BUSY_INDEX_TRIES) throw error
        await sleep(BUSY_INDEX_WAIT_MS)
      }
    }
  }

  private async list(...flags: string[]): Promise<string[]> {
    return (await this.git(['ls-files', '-z', ...flags])).split('\0').slice(0, -1)
  }
}

function conflictIn(path: string): Failure {
  return new Failure('FAILED', `${quote(path)} has a conflict. Resolve it, then "git add" it.`)
}

/** What `rev-parse` would answer, where nothing tells git to look beyond the `.git` above `root`. */
function ordinaryLayout(
  root: string,
): [top: string, gitFolder: string, prefix: string] | undefined {
  const place = LAYOUT_VARIABLES.some((name) => process.env[name]) ? undefined : findGitPlace(root)
  if (!place || place.gitFolder !== `${place.top}/.git`) return undefined
  const config = textIfThere(`${place.gitFolder}/config`) ?? ''
  if (!/^\s*bare = false$/m.test(config) || /worktree|bare(?! = false)/i.test(config)) {
    return undefined
  }
  const prefix = `${root}/`.slice(place.top.length + 1)
  return [place.top, realpathSync.native(place.gitFolder), prefix]
}

/** A step of a hook hands git's variable on, also to an ops that it starts in a nested work tree. */
function indexOf(top: string, gitFolder: string): string {
  const own = join(gitFolder, 'index')
  const named = resolve(top, process.env.GIT_INDEX_FILE || own)
  const isInAGitFolder = existsSync(join(dirname(named), 'HEAD'))
  return isInAGitFolder && realpathSync.native(dirname(named)) !== realpathSync.native(gitFolder)
    ? own
    : named
}

/** Bytes that are not UTF-8 decode to U+FFFD, and the name then leads to no file. */
export function isUtf8Name(path: string): boolean {
  return !path.includes('\uFFFD')
}
