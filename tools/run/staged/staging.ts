import { statfsSync } from 'node:fs'
import { join } from 'node:path'
import { messageOf } from '../../base/errors.js'
import { someOf } from '../../base/text.js'
import { hasFix, hasStagedStep, type Step } from '../../catalog/step.js'
import { Failure } from '../../define/failure.js'
import { headCommit } from '../../process/head-commit.js'
import type { ApprovedCall } from '../model/call.js'
import { Backup, howToRecover, type Note } from './backup.js'
import { mayBeEmpty } from './empty-commit.js'
import { statsOf } from './files.js'
import { Fixes, type Look } from './fixes.js'
import { HiddenWork } from './hidden-work.js'
import { matchStaged } from './match.js'
import type { Change, Repository } from './repository.js'
import { notePutBack } from './staging-lock.js'
import { StepTurns } from './step-turns.js'

/** Another version of these makes git see other files differently. */
const STEERS_GIT = /(^|\/)\.git(ignore|attributes)$/

/** The index and the work tree during one call. Neither is touched until something is to run. */
export class Staging {
  private changes: { version: string; list: Promise<Change[]> } | undefined
  /** Whether `changes` holds for the next step, whatever has been staged since. */
  private isListFixed = false
  private head: string | null = null
  private hiding: Promise<void> | undefined
  private begun: { backup: Backup; hidden: HiddenWork; fixes: Fixes } | undefined
  /** What hiding saw, which spares the first fix a pass over the work tree if it is the first to run. */
  private lastLook: Look | undefined
  private readonly turns: StepTurns

  constructor(
    private readonly call: ApprovedCall,
    private readonly runId: string,
    private readonly repository: Repository,
    private readonly note: Note,
  ) {
    this.turns = new StepTurns(call.graph)
    // git answers while the workflow is set up.
    if (call.graph.actions.some(hasStagedStep)) this.listChanges()
  }

  async inputsFor(
    staged: NonNullable<Step['staged']>,
  ): Promise<Record<string, string[]> | undefined> {
    if (!this.isListFixed) this.listChanges()
    this.isListFixed = true
    return matchStaged(await this.changes!.list, this.repository.prefix, staged)
  }

  /** For anything that is about to run. */
  async hideUnstaged(): Promise<void> {
    await this.hideOnce()
    this.lastLook = undefined
  }

  async aroundStep<End extends { status: string }>(
    workflowRunId: string,
    step: Step,
    work: () => Promise<End>,
  ): Promise<End> {
    // Before its inputs are checked: a staged file may be missing from the work tree.
    if (step.fix) await this.hideOnce()
    else if (step.staged) await this.hideUnstaged()
    return this.turns.take(workflowRunId, step, step.fix ? () => this.fix(step, work) : work)
  }

  async finish(succeeded: boolean): Promise<void> {
    await this.hiding?.catch(() => {})
    if (!this.begun) return
    const { backup, hidden, fixes } = this.begun
    // If a step has made a commit, that commit may hold the fixes, so they are not undone.
    const keepsFixes = succeeded || headCommit(this.call.root) !== this.head
    try {
      if (keepsFixes) await fixes.keep()
      else if ((await fixes.undo()).length > 0) {
        this.note(
          `the run did not succeed, so its fixes were undone. The fixed files are in ${backup.paths.replaced}`,
        )
      }
    } finally {
      await this.restore(backup, hidden, keepsFixes)
    }
    const isCommit = succeeded && this.call.hook?.name === 'pre-commit'
    if (!isCommit || headCommit(this.call.root) !== this.head) return
    if ((await fixes.haveEmptiedTheCommit()) && !mayBeEmpty(this.repository.gitFolder)) {
      throw new Failure(
        'FAILED',
        'The fixes undid all that was staged, so there is nothing to commit. For an empty commit, use --allow-empty.',
      )
    }
  }

  private listChanges(): void {
    const version = this.repository.version()
    if (this.changes?.version === version) return
    this.changes = { version, list: this.stagedChanges() }
    // The step that needs the list reports its failure.
    this.changes.list.catch(() => {})
  }

  /** Without the files that a sparse checkout leaves out, as after a merge: no step could open them. */
  private async stagedChanges(): Promise<Change[]> {
    const { repository } = this
    const changes = await repository.staged()
    const isMissing = ({ path, status }: Change): boolean =>
      status !== 'D' && !statsOf(join(repository.top, path))
    if (!changes.some(isMissing)) return changes
    const unwatched = await repository.unwatched()
    return changes.filter((change) => !(unwatched.has(change.path) && isMissing(change)))
  }

  private hideOnce(): Promise<void> {
    return (this.hiding ??= this.hide().catch((error: unknown) => {
      // git does not always say why it could not write.
      const isFull = statfsSync(this.repository.gitFolder).bavail === 0
      const cause = `${isFull ? 'The disk has no space left. ' : ''}${messageOf(error)}`
      throw new Failure('UNAVAILABLE', `Unstaged changes could not be hidden. ${cause}`)
    }))
  }

  private async hide(): Promise<void> {
    const { root, graph, code } = this.call
    this.head = headCommit(root)
    const backup = new Backup(this.repository, this.runId)
    const hidden = new HiddenWork(backup)
    this.begun = { backup, hidden, fixes: new Fixes(this.repository, backup, hidden, this.note) }
    const withUntracked = graph.actions.some(hasFix)
    const { unstaged, untracked } = await backup.before.status({ withUntracked })
    if (!unstaged.some((path) => STEERS_GIT.test(path))) {
      this.lastLook = { stamps: new Map(), untracked: new Set(untracked) }
    }
    if (unstaged.length === 0) return
    // Hiding may swap the scripts too, so their admitted code is read first.
    for (const { id, exec } of graph.actions) if (!exec) await code.snapshotOf(id)
    await hidden.hide(unstaged)
  }

  private async fix<End extends { status: string }>(
    step: Step,
    work: () => Promise<End>,
  ): Promise<End> {
    const { lastLook } = this
    this.lastLook = undefined
    // A step with `staged` is a formatter, whose new files are caches or copies and stay unstaged.
    // Any other is a generator, whose new files belong in the commit.
    const end = await this.begun!.fixes.around(work, { withNewFiles: !step.staged, lastLook })
    this.isListFixed = false
    return end
  }

  private async restore(backup: Backup, hidden: HiddenWork, merge: boolean): Promise<void> {
    const unmerged = await hidden.restore(merge).catch((error: unknown) => {
      backup.abandon()
      this.note(...howToRecover(backup.paths, this.repository.top))
      throw new Failure('FAILED', `Unstaged changes could not be put back. ${messageOf(error)}`)
    })
    // While git holds the index for one commit, no other can have read the work tree.
    if (!hidden.isEmpty && !this.repository.isLock) notePutBack(this.repository)
    backup.discard()
    if (unmerged.length === 0) return
    const reason = merge ? 'conflict with your unstaged changes' : 'were not kept'
    this.note(
      `the run's changes to ${someOf(unmerged)} ${reason}. The work tree has your version, as it was.`,
      `The other version is in ${backup.paths.replaced}`,
    )
  }
}
