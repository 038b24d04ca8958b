// Decides which changes of files call for another run.
import { join, posix } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { statOf } from '../../base/files.js'
import { hashFile } from '../../base/hash.js'
import { FolderWatcher, type Change } from './folder-watcher.js'
import type { GitFiles } from './git-files.js'
import { Selection } from './selection.js'
import type { Subject } from './subject.js'
import { Suspects } from './suspects.js'

/** Changes that follow each other more closely than this give one run. */
const QUIET_MS = 50
/** After a change during a run. Whoever goes on saving in this pause is shown not to be the run. */
const QUIET_AFTER_RUN_MS = 250
const LONGEST_WAIT_MS = 3000
/** What changes this soon after a service is ready may still be part of its start. */
const START_UP_MS = 1000
const STILL_WRITTEN_MS = 3000
const MOST_NAMED_UNTRACKED = 10
const MOST_HASHED = { files: 500, bytes: 1024 * 1024 }

export type Notice =
  | { type: 'left out'; files: string[]; runs: number }
  /** They changed while a service was up, and count as its own. */
  | { type: 'untracked'; files: string[] }

/** `own` is the run's. So are the last two, which the person is told of. */
type Verdict = 'trigger' | 'own' | 'left out' | 'untracked'

interface Listener {
  onTrigger(): void
  onNotice(notice: Notice): void
  onFault(error: unknown): void
}

export class Triggers {
  private readonly watcher: FolderWatcher
  private readonly suspects = new Suspects()
  private selection!: Selection
  private subjectText = ''
  private readonly due = new Set<string>()
  private quietAt = 0
  /** The content of each file when it last changed. */
  private readonly hashes = new Map<string, string | null>()
  private readonly namedUntracked = new Set<string>()
  /** By `performance.now()`. */
  private run = { startedAt: Infinity, readyAt: Infinity, endedAt: Infinity }
  private readonly madeInRun = new Set<string>()
  private readonly changedAt = new Map<string, number>()

  constructor(
    private readonly root: string,
    private readonly git: GitFiles | undefined,
    private readonly listener: Listener,
  ) {
    this.watcher = new FolderWatcher(root, {
      choose: (folders) => this.selection.folders(folders),
      follows: (link) => this.selection.followsLink(link),
      onChanges: (changes) => this.judge(changes),
      onFault: (error) => listener.onFault(error),
    })
  }

  async select(subject: Subject): Promise<void> {
    const text = JSON.stringify(subject)
    if (text === this.subjectText) return
    this.subjectText = text
    this.selection = new Selection(subject, this.git)
    await this.watcher.scan()
  }

  hasDue(): boolean {
    return this.due.size > 0
  }

  /** Waits until the files have stopped changing, and gives those that call for a run. */
  async takeDue(signal: AbortSignal): Promise<string[]> {
    const deadline = performance.now() + LONGEST_WAIT_MS
    while (!signal.aborted && performance.now() < deadline) {
      await this.watcher.flush()
      const left = this.git?.isBusy() ? QUIET_MS : this.quietAt - performance.now()
      if (left <= 0) break
      await sleep(left)
    }
    const files = [...this.due]
    this.due.clear()
    return files
  }

  startRun(): void {
    this.run = { startedAt: performance.now(), readyAt: Infinity, endedAt: Infinity }
  }

  noteReady(): void {
    this.run.readyAt = Math.min(this.run.readyAt, performance.now())
  }

  async endRun(): Promise<void> {
    await this.watcher.flush()
    this.run.endedAt = performance.now()
    await this.watcher.flush()
    this.suspects.endRun()
    if (this.hasDue() && this.run.readyAt === Infinity) this.waitFor(QUIET_AFTER_RUN_MS)
  }

  close(): void {
    this.watcher.close()
  }

  private async judge(changes: Change[]): Promise<void> {
    if (changes.some(({ path }) => posix.basename(path) === '.gitignore')) {
      this.git?.forgetRules()
      void this.watcher.scan()
    }
    const chosen = new Set(await this.selection.files(changes.map(({ path }) => path)))
    const relevant = changes.filter(({ path }) => chosen.has(path))
    if (relevant.some((change) => this.isInRun(change) && !this.isSource(change.path))) {
      // A switch of branch writes the files first, and then the index that lists them.
      while (this.git?.isBusy()) await sleep(QUIET_MS)
      await this.git?.readIndex()
    }

    const verdicts = relevant.map((change, index) =>
      this.verdictOn(change, this.isRewrite(change.path, index < MOST_HASHED.files)),
    )
    const filesThatAre = (wanted: Verdict): string[] =>
      relevant.filter((_, index) => verdicts[index] === wanted).map(({ path }) => path)

    const leftOut = filesThatAre('left out')
    if (leftOut.length > 0) {
      const runs = this.suspects.runsInARow(this.suspectOf(leftOut[0]!))
      this.listener.onNotice({ type: 'left out', files: leftOut, runs })
    }
    const untracked = filesThatAre('untracked').filter((path) => !this.namedUntracked.has(path))
    if (untracked.length > 0 && this.namedUntracked.size < MOST_NAMED_UNTRACKED) {
      for (const path of untracked) this.namedUntracked.add(path)
      this.listener.onNotice({ type: 'untracked', files: untracked })
    }
    const triggers = filesThatAre('trigger')
    if (triggers.length === 0) return
    for (const path of triggers) this.due.add(path)
    this.waitFor(QUIET_MS)
    this.listener.onTrigger()
  }

  private verdictOn(change: Change, isRewrite: boolean): Verdict {
    const { path, at, isNew } = change
    const { suspects, run } = this
    const isInRun = this.isInRun(change)
    const isUp = at > run.readyAt + START_UP_MS
    const before = this.changedAt.get(path)
    this.changedAt.set(path, at)
    if (isInRun && isNew && before === undefined) this.madeInRun.add(path)

    if (isInRun && !this.isSource(path)) return isUp ? 'untracked' : 'own'
    // A service that has been found to write a file may go on writing it for as long as it is up.
    const goesOn = isInRun && suspects.isLeftOut(path) && at - (before ?? 0) < STILL_WRITTEN_MS
    if (!isInRun || (isUp && !goesOn)) {
      this.madeInRun.delete(path)
      suspects.noteEdit(path)
      return 'trigger'
    }
    if (isRewrite && !goesOn) return 'own'
    const suspect = this.suspectOf(path)
    const wasLeftOut = suspects.isLeftOut(path) || suspects.isLeftOut(suspect)
    suspects.noteChangeInRun(path, { mayBeEdit: at > run.readyAt })
    if (suspect !== path) suspects.noteChangeInRun(suspect, { mayBeEdit: true })
    if (wasLeftOut) return 'own'
    return suspects.isLeftOut(path) || suspects.isLeftOut(suspect) ? 'left out' : 'trigger'
  }

  private isInRun({ at }: Change): boolean {
    return at >= this.run.startedAt && at <= this.run.endedAt
  }

  /** A run may give its report a new name each time, so all the files that runs make count as one. */
  private suspectOf(path: string): string {
    return this.madeInRun.has(path) ? '' : path
  }

  /** Any other file that changes during a run is taken for the run's own. */
  private isSource(path: string): boolean {
    const { git } = this
    if (this.selection.isDeclared(path) || this.suspects.isEdited(path)) return true
    return git && !git.tracksNothing() ? git.isTracked(path) : !this.madeInRun.has(path)
  }

  /** Was it written with the content that it had, as many formatters do? */
  private isRewrite(path: string, mayRead: boolean): boolean {
    const before = this.hashes.get(path)
    const absolute = join(this.root, path)
    const stats = statOf(absolute)
    const isReadable = mayRead && (!stats || (stats.isFile() && stats.size <= MOST_HASHED.bytes))
    if (isReadable) this.hashes.set(path, hashFile(absolute))
    else this.hashes.delete(path)
    return isReadable && before === this.hashes.get(path)
  }

  private waitFor(ms: number): void {
    this.quietAt = Math.max(this.quietAt, performance.now() + ms)
  }
}
