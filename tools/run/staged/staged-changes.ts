import { headCommit } from '../../process/head-commit.js'
import { statsOf } from './files.js'
import type { Change, Repository } from './repository.js'

/** What is staged, as the steps of one call see it: only a fix makes them see something else. */
export class StagedChanges {
  private asked: { version: string; list: Promise<Change[]> } | undefined
  private seen: Promise<Change[]> | undefined

  constructor(private readonly repository: Repository) {}

  list(): Promise<Change[]> {
    return (this.seen ??= this.ask())
  }

  /** Lets git answer while ops does other work. Whoever needs the list hears of a failure. */
  askEarly(): void {
    this.ask().catch(() => {})
  }

  noteFix(): void {
    this.seen = undefined
  }

  private ask(): Promise<Change[]> {
    const version = `${this.repository.indexVersion()} ${headCommit(this.repository.top)}`
    if (this.asked?.version !== version) this.asked = { version, list: this.read() }
    return this.asked.list
  }

  /** Without the files that a sparse checkout leaves out, as after a merge: no step could open them. */
  private async read(): Promise<Change[]> {
    const { repository } = this
    const changes = await repository.staged()
    const isMissing = ({ path, status }: Change): boolean =>
      status !== 'D' && !statsOf(`${repository.top}/${path}`)
    if (!changes.some(isMissing)) return changes
    const unwatched = await repository.unwatched()
    return changes.filter((change) => !(unwatched.has(change.path) && isMissing(change)))
  }
}
