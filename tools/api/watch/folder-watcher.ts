// Hears of changed files through one watch for each folder. A watch for each file, which chokidar
// and Node's own recursive mode take on Linux, is too slow for a large tree.
import { lstatSync, readdirSync, watch, type Dirent, type FSWatcher, type Stats } from 'node:fs'
import { join, posix } from 'node:path'
import { codeOf, messageOf } from '../../base/errors.js'
import { statOf } from '../../base/files.js'
import { Failure } from '../../define/failure.js'

/** An editor's temporary file has come and gone by then. */
const BATCH_MS = 20
/** Linux drops events when 16,384 wait, so after a flood every folder is listed again. */
const FLOOD_EVENTS = 8000

export interface Change {
  /** From the root. */
  path: string
  /** When it was heard of, by `performance.now()`. */
  at: number
  isNew: boolean
}

export interface FolderListener {
  /** Which of these folders to enter. */
  choose(folders: string[]): Promise<string[]>
  /** Whether to treat a link to a folder as that folder. */
  follows(link: string): boolean
  onChanges(changes: Change[]): Promise<void>
  onFault(error: unknown): void
}

interface Folder {
  watcher: FSWatcher
  stats: Stats
  files: Set<string>
}

export class FolderWatcher {
  /** By path from the root, which itself is `.`. */
  private readonly folders = new Map<string, Folder>()
  private pending = new Map<string, number>()
  private events = 0
  private timer: NodeJS.Timeout | undefined
  private queue = Promise.resolve()
  private isClosed = false

  constructor(
    private readonly root: string,
    private readonly listener: FolderListener,
  ) {}

  /** Watches exactly the folders that the listener chooses now. What it finds is no change. */
  scan(): Promise<void> {
    return this.inTurn(async () => void (await this.scanAll()))
  }

  /** Resolves once the listener has heard of all that happened before this call. */
  async flush(): Promise<void> {
    // The second turn of the event loop begins after the system's events have been read.
    for (let turn = 0; turn < 2; turn++) await new Promise(setImmediate)
    return this.inTurn(() => this.report())
  }

  close(): void {
    this.isClosed = true
    clearTimeout(this.timer)
    for (const path of this.folders.keys()) this.leave(path)
  }

  private inTurn(work: () => Promise<void>): Promise<void> {
    return (this.queue = this.queue.then(work).catch((error) => this.listener.onFault(error)))
  }

  private hear(path: string): void {
    this.events++
    this.pending.set(path, performance.now())
    this.timer ??= setTimeout(() => void this.inTurn(() => this.report()), BATCH_MS)
  }

  private async report(): Promise<void> {
    const { pending, events } = this
    clearTimeout(this.timer)
    this.timer = undefined
    this.pending = new Map()
    this.events = 0

    const changes = new Map<string, Change>()
    const note = (path: string, at: number, isNew: boolean): unknown =>
      changes.set(path, { path, at, isNew: isNew && changes.get(path)?.isNew !== false })
    const appeared: string[] = []
    let latest = 0
    for (const [path, at] of pending) {
      latest = Math.max(latest, at)
      const stats = this.statsOf(path)
      const known = this.folders.get(path)
      if (known && isSameFolder(known.stats, stats)) continue
      if (known) for (const file of this.leaveTree(path)) note(file, at, false)
      const siblings = this.folders.get(posix.dirname(path))?.files
      const wasFile = siblings?.delete(path)
      const isFile = stats && (stats.isFile() || stats.isSymbolicLink())
      if (isFile) siblings?.add(path)
      if (isFile || wasFile) note(path, at, !wasFile)
      if (stats?.isDirectory()) appeared.push(path)
    }
    const found = await (events > FLOOD_EVENTS ? this.scanAll() : this.enterTrees(appeared))
    for (const file of found) note(file, latest, true)
    if (changes.size === 0 || this.isClosed) return
    await this.listener.onChanges([...changes.values()])
  }

  private async scanAll(): Promise<string[]> {
    const unvisited = new Set(this.folders.keys())
    const found = await this.enterTrees(['.'], unvisited)
    for (const path of unvisited) this.leave(path)
    return found
  }

  /** Level by level, so that the listener is asked seldom. Gives the files that were not known. */
  private async enterTrees(tops: string[], unvisited?: Set<string>): Promise<string[]> {
    const found: string[] = []
    for (let level = tops; level.length > 0;) {
      const chosen = level[0] === '.' ? level : await this.listener.choose(level)
      level = []
      for (const path of this.isClosed ? [] : chosen) {
        unvisited?.delete(path)
        // The watch comes first, so that a file is either listed or heard of.
        const folder = this.enter(path)
        for (const entry of folder ? entriesOf(join(this.root, path)) : []) {
          const child = below(path, entry.name)
          if (
            entry.isDirectory() ||
            (entry.isSymbolicLink() && this.statsOf(child)?.isDirectory())
          ) {
            level.push(child)
          } else if (!folder?.files.has(child)) {
            folder?.files.add(child)
            found.push(child)
          }
        }
      }
    }
    return found
  }

  private enter(path: string): Folder | undefined {
    const stats = statOf(join(this.root, path))
    const known = this.folders.get(path)
    if (known && isSameFolder(known.stats, stats)) return known
    this.leave(path)
    if (!stats) return undefined
    try {
      const watcher = watch(
        join(this.root, path),
        (_, name) => name && this.hear(below(path, name)),
      )
      watcher.on('error', (error) => this.listener.onFault(cannotWatch(error, this.folders.size)))
      this.folders.set(path, { watcher, stats, files: known?.files ?? new Set() })
    } catch (error) {
      const isOutOfReach = ['ENOENT', 'ENOTDIR', 'EACCES', 'EPERM'].includes(codeOf(error) ?? '')
      if (!isOutOfReach) throw cannotWatch(error, this.folders.size)
    }
    return this.folders.get(path)
  }

  /** Gives the files that were in it. */
  private leaveTree(top: string): string[] {
    const paths = [...this.folders.keys()].filter((path) => `${path}/`.startsWith(`${top}/`))
    return paths.flatMap((path) => this.leave(path))
  }

  private leave(path: string): string[] {
    const folder = this.folders.get(path)
    folder?.watcher.close()
    this.folders.delete(path)
    return [...(folder?.files ?? [])]
  }

  private statsOf(path: string): Stats | undefined {
    const absolute = join(this.root, path)
    if (this.listener.follows(path)) return statOf(absolute)
    try {
      return lstatSync(absolute, { throwIfNoEntry: false })
    } catch {
      return undefined
    }
  }
}

function below(folder: string, name: string): string {
  return folder === '.' ? name : `${folder}/${name}`
}

/** A folder that is removed and made again often gets the same inode. */
function isSameFolder(before: Stats, now: Stats | undefined): boolean {
  const age = ({ birthtimeMs, ctimeMs }: Stats): number => birthtimeMs || ctimeMs
  return now?.isDirectory() === true && now.ino === before.ino && age(now) === age(before)
}

function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true })
  } catch {
    return []
  }
}

function cannotWatch(error: unknown, watched: number): Failure {
  const reasons: Record<string, string> = {
    ENOSPC:
      `the system has run out of inotify watches, after ${watched} folders. Give the action narrower ` +
      '"watch" globs, or raise the limit: sudo sysctl fs.inotify.max_user_watches=524288',
    EMFILE:
      'too many programs are watching, or too many files are open. Close some, or raise ' +
      '"ulimit -n" or, on Linux, the sysctl fs.inotify.max_user_instances.',
  }
  const reason = reasons[codeOf(error) ?? ''] ?? messageOf(error)
  return new Failure('UNAVAILABLE', `ops cannot watch the files: ${reason}`)
}
