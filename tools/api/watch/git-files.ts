// What git says of the files below a root: which it tracks, and which it ignores.
import { posix, resolve } from 'node:path'
import { statOf } from '../../base/files.js'
import { OPS_FOLDER } from '../../catalog/paths.js'
import { askGit, git } from '../../process/git.js'

/** An older lock is that of a commit which waits for its message, or of a git that died. */
const FRESH_LOCK_MS = 3000
const MOST_REMEMBERED = 100_000

export class GitFiles {
  /** It only grows, so that a file which a change of branch has removed still counts. */
  private readonly tracked = new Set<string>()
  private readonly ignored = new Map<string, boolean>()
  private indexStamp: string | undefined

  private constructor(
    private readonly root: string,
    private readonly index: string,
  ) {}

  /** Undefined outside git, and in a project that the repository around it ignores. */
  static async open(root: string): Promise<GitFiles | undefined> {
    const index = askGit(root, ['rev-parse', '--git-path', 'index'])
    if (index === undefined) return undefined
    const files = new GitFiles(root, resolve(root, index))
    await files.readIndex()
    const isForeign = files.tracksNothing() && (await files.notIgnored([OPS_FOLDER])).length === 0
    return isForeign ? undefined : files
  }

  tracksNothing(): boolean {
    return this.tracked.size === 0
  }

  /** True also of a folder that holds a tracked file. It goes by the last `readIndex()`. */
  isTracked(path: string): boolean {
    return this.tracked.has(path)
  }

  /** Is it in the middle of changing files, as in a switch of branch? */
  isBusy(): boolean {
    const lock = statOf(`${this.index}.lock`)
    return lock !== undefined && Math.abs(Date.now() - lock.mtimeMs) < FRESH_LOCK_MS
  }

  async readIndex(): Promise<void> {
    const stats = statOf(this.index)
    const stamp = stats && [stats.ino, stats.size, stats.mtimeMs].join()
    if (stamp === this.indexStamp) return
    this.indexStamp = stamp
    for (let path of await this.ask(['ls-files', '-z', '--recurse-submodules'])) {
      for (; path !== '.' && !this.tracked.has(path); path = posix.dirname(path)) {
        this.tracked.add(path)
      }
    }
  }

  async notIgnored(paths: string[]): Promise<string[]> {
    if (this.ignored.size > MOST_REMEMBERED) this.forgetRules()
    const unknown = paths.filter((path) => !this.tracked.has(path) && !this.ignored.has(path))
    if (unknown.length > 0) {
      // With the index, git would compare each path with every tracked file. "./" keeps a name
      // that starts with a colon from being read as a pathspec's magic.
      const input = unknown.map((path) => `./${path}\0`).join('')
      const ignored = new Set(
        await this.ask(['check-ignore', '--no-index', '-z', '--stdin'], input),
      )
      for (const path of unknown) this.ignored.set(path, ignored.has(`./${path}`))
    }
    return paths.filter((path) => this.tracked.has(path) || !this.ignored.get(path))
  }

  /** Call it when a .gitignore has changed. */
  forgetRules(): void {
    this.ignored.clear()
  }

  /** `check-ignore` says that it found nothing by failing. */
  private async ask(args: string[], input?: string): Promise<string[]> {
    const printed = await git(args, { cwd: this.root, input }).catch(() => '')
    return printed.split('\0').filter(Boolean)
  }
}
