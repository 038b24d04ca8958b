import { basename, join } from 'node:path'
import { someOf } from '../../base/text.js'
import type { Backup, Note } from './backup.js'
import { firstNonFolder, move, stampOf, statsOf } from './files.js'
import type { HiddenWork } from './hidden-work.js'
import { setAside } from './put-back.js'
import type { Repository } from './repository.js'

/** The work tree at one moment. */
export interface Look {
  /** Of the files that differ from the index as it was, or that a fix has changed. */
  stamps: Map<string, string>
  untracked: Set<string>
}

/** What the steps with `fix` have changed. */
export class Fixes {
  private readonly changed = new Set<string>()
  private readonly staged = new Set<string>()

  constructor(
    private readonly repository: Repository,
    private readonly backup: Backup,
    private readonly hidden: HiddenWork,
    private readonly note: Note,
  ) {}

  /** Stages what `work` changes, if it succeeds. */
  async around<End extends { status: string }>(
    work: () => Promise<End>,
    { withNewFiles, lastLook }: { withNewFiles: boolean; lastLook?: Look },
  ): Promise<End> {
    const before = lastLook ?? (await this.look())
    const end = await work()
    const after = await this.look()
    // git lists a file that its filters cannot write back as it was, even straight from the index.
    const hidden = this.hidden.stamps()
    const edited = [...new Set([...before.stamps.keys(), ...after.stamps.keys()])].filter(
      (path) => (before.stamps.get(path) ?? hidden.get(path)) !== after.stamps.get(path),
    )
    const appeared = [...after.untracked].filter((path) => !before.untracked.has(path))
    const ignored = await this.hidden.ignoredAmong(appeared)
    const created = appeared.filter((path) => !ignored.has(path))
    const paths = withNewFiles ? [...edited, ...created] : edited
    for (const path of paths) this.changed.add(path)
    if (end.status !== 'succeeded') return end

    if (!withNewFiles && created.length > 0) await this.noteUnstaged(created)
    const unsafe = await this.repository.unsafeToStage(paths)
    if (unsafe.size > 0) {
      this.note(
        `fixed, and not staged: ${someOf([...unsafe])}. A git filter gets no secret in an agent's call, and may need one. Use "git add".`,
      )
    }
    const safe = paths.filter((path) => !unsafe.has(path))
    if (safe.length > 0) await this.repository.stage(safe)
    for (const path of safe) this.staged.add(path)
    return end
  }

  async haveEmptiedTheCommit(): Promise<boolean> {
    return this.staged.size > 0 && this.repository.hasNothingStaged()
  }

  /** `git commit <paths>` commits one index and keeps another, which must not undo the fixes. */
  async keep(): Promise<void> {
    const { repository, backup, staged } = this
    if (staged.size === 0 || !basename(repository.indexFile).startsWith('next-index-')) return
    const lasting = repository.withIndex(join(repository.gitFolder, 'index.lock'))
    if (!statsOf(lasting.indexFile)) return
    const [before, kept, fixed] = await Promise.all([
      backup.before.entries(),
      lasting.entries(),
      repository.entries(),
    ])
    // Where the two indexes differ, the person has staged something for a later commit. It stays.
    await lasting.takeEntries(
      [...staged].filter((path) => kept.get(path) === before.get(path)),
      fixed,
    )
  }

  /** Gives the files that it has put back. */
  async undo(): Promise<string[]> {
    const { repository, backup } = this
    const paths = [...this.changed]
    if (paths.length === 0) return []
    const before = await backup.before.entries()
    const { top } = repository
    const staged = await backup.stagedVersions(paths.filter((path) => before.has(path)))
    for (const path of paths.filter((each) => !before.has(each))) setAside(top, backup.paths, path)
    for (const path of paths.filter((each) => before.has(each))) {
      setAside(top, backup.paths, firstNonFolder(top, path))
      move(join(staged, path), join(top, path))
    }
    if (!repository.isLock) await repository.takeEntries(paths, before)
    return paths
  }

  /** The step may have staged some itself. */
  private async noteUnstaged(created: string[]): Promise<void> {
    const staged = await this.repository.entries()
    const left = created.filter((path) => !staged.has(path))
    if (left.length > 0) this.note(`new, and not staged: ${someOf(left)}`)
  }

  private async look(): Promise<Look> {
    const { before } = this.backup
    const { unstaged, untracked } = await before.status({ withUntracked: true })
    const paths = new Set([...unstaged, ...this.changed])
    return {
      stamps: new Map([...paths].map((path) => [path, stampOf(join(before.top, path))])),
      untracked: new Set(untracked),
    }
  }
}
