import { appendToSession, readSession } from '../state/sessions.js'
import type { Fingerprint } from './work-tree.js'

/** How a call ended, as far as the loop guards care. Few calls need a fingerprint of the work tree. */
export interface Ended extends Partial<Fingerprint> {
  actionId: string
  /** Hashes: of the action and its inputs, and of its data and logs. */
  call: string
  outcome: string
  /** In milliseconds since 1970. The first release did not note it. */
  startedAt?: number
  failed: boolean
  /** A person approved this repeat, so the count of repeats starts again. */
  excused: boolean
}

type Entry = { started: string } | Ended

/** What an agent has done in one conversation. A server keeps it in memory. */
export class Conversation {
  calls = 0
  /** The last call, and how many like it there were in a row. */
  streak: { last: Ended; length: number } | undefined
  /** By action id: failures in a row, all on one work tree. */
  readonly failures = new Map<string, { tree?: string; count: number }>()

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
      last?.call === entry.call &&
      last.outcome === entry.outcome &&
      metSameTree(last, entry)
    this.streak = { last: entry, length: repeats ? length + 1 : 1 }

    const before = this.failures.get(entry.actionId)
    const count = before && before.tree === entry.tree ? before.count + 1 : 1
    if (entry.failed) this.failures.set(entry.actionId, { tree: entry.tree, count })
    else this.failures.delete(entry.actionId)
  }
}

function metSameTree(earlier: Ended, { tree, changedAt = Infinity }: Ended): boolean {
  return earlier.tree === undefined ? changedAt <= (earlier.startedAt ?? 0) : earlier.tree === tree
}

/** For a conversation whose calls may come from several processes, as with `ops call`. */
export class StoredConversation extends Conversation {
  constructor(
    private readonly root: string,
    private readonly sessionId: string,
  ) {
    super()
    this.replayUntil(undefined)
  }

  override start(runId: string): number {
    appendToSession(this.root, this.sessionId, { started: runId })
    // The order in the file decides between calls that start together.
    this.replayUntil(runId)
    return this.calls
  }

  override end(ended: Ended): void {
    try {
      appendToSession(this.root, this.sessionId, ended)
    } catch {
      // The action has run, so a failure to note that must not replace its Result.
    }
  }

  private replayUntil(runId: string | undefined): void {
    this.calls = 0
    this.streak = undefined
    this.failures.clear()
    for (const entry of readSession(this.root, this.sessionId) as Entry[]) {
      this.apply(entry)
      if ('started' in entry && entry.started === runId) return
    }
  }
}
