import { appendFileSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { messageOf } from '../base/errors.js'
import { hashOf } from '../base/hash.js'
import { Failure } from '../define/failure.js'
import { STATE_FILE_MODE, stateFolder } from '../state/folder.js'

/** How a call ended, as far as the loop guards care. */
export interface Ended {
  actionId: string
  /** Hashes: of the action and its inputs, of its data and logs, and of the work tree before it. */
  call: string
  outcome: string
  tree: string
  failed: boolean
  /** A person let it repeat, so the count starts again. */
  excused: boolean
}

type Entry = { started: string } | Ended

/** What an agent has done in one conversation. A server keeps it in memory. */
export class Conversation {
  calls = 0
  /** The last call, and how many like it there were in a row. */
  streak: { last: Ended; length: number } | undefined
  /** By action id: failures in a row, all on one work tree. */
  readonly failures = new Map<string, { tree: string; count: number }>()

  /** Counts a call, and gives its number. */
  start(runId: string): number {
    this.apply({ started: runId })
    return this.calls
  }

  end(ended: Ended): void {
    this.apply(ended)
  }

  protected apply(entry: Entry): void {
    if ('started' in entry) return void this.calls++
    const { last, length = 0 } = this.streak ?? {}
    const repeats =
      !entry.excused &&
      (['call', 'outcome', 'tree'] as const).every((key) => last?.[key] === entry[key])
    this.streak = { last: entry, length: repeats ? length + 1 : 1 }

    const before = this.failures.get(entry.actionId)
    const count = before?.tree === entry.tree ? before.count + 1 : 1
    if (entry.failed) this.failures.set(entry.actionId, { tree: entry.tree, count })
    else this.failures.delete(entry.actionId)
  }
}

/** For `ops call`, where each call is a process of its own. They share an append-only file. */
export class StoredConversation extends Conversation {
  constructor(
    private readonly root: string,
    private readonly sessionId: string,
  ) {
    super()
    this.replayUntil(undefined)
  }

  override start(runId: string): number {
    this.append({ started: runId })
    // The order in the file decides between calls that start together.
    this.replayUntil(runId)
    return this.calls
  }

  override end(ended: Ended): void {
    try {
      this.append(ended)
    } catch {
      // The action has run, and its Result matters more.
    }
  }

  private file(): string {
    return join(stateFolder(this.root, 'sessions'), hashOf(this.sessionId).slice(0, 32))
  }

  private append(entry: Entry): void {
    try {
      // The first newline ends a torn line.
      appendFileSync(this.file(), `\n${JSON.stringify(entry)}\n`, { mode: STATE_FILE_MODE })
    } catch (error) {
      throw new Failure(
        'UNAVAILABLE',
        `Cannot count the call in .ops/.state/: ${messageOf(error)}.`,
      )
    }
  }

  private replayUntil(runId: string | undefined): void {
    this.calls = 0
    this.streak = undefined
    this.failures.clear()
    for (const line of this.lines()) {
      const entry = JSON.parse(line) as Entry
      this.apply(entry)
      if ('started' in entry && entry.started === runId) return
    }
  }

  private lines(): string[] {
    try {
      return readFileSync(this.file(), 'utf8').match(/^\{".*\}$/gm) ?? []
    } catch {
      return []
    }
  }
}
