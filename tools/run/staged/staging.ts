import { statfsSync } from 'node:fs'
import { messageOf } from '../../base/errors.js'
import { someOf } from '../../base/text.js'
import { hasStagedStep, type Step } from '../../catalog/step.js'
import { Failure } from '../../define/failure.js'
import { headCommit } from '../../process/head-commit.js'
import type { ApprovedCall } from '../model/call.js'
import { Backup, howToRecover, type Note } from './backup.js'
import { askStatusEarly } from './early-status.js'
import { mayBeEmpty } from './empty-commit.js'
import { Fixes, type Look } from './fixes.js'
import { HiddenWork } from './hidden-work.js'
import { matchStaged } from './match.js'
import type { Repository, Status } from './repository.js'
import { StagedChanges } from './staged-changes.js'
import { notePutBack } from './staging-lock.js'
import { hasFix, StepTurns } from './step-turns.js'

/** Another version of these makes git see other files differently. */
const STEERS_GIT = /(^|\/)\.git(ignore|attributes)$/

/** The index and the work tree during one call. Neither is touched until something is to run. */
export class Staging {
  private readonly changes: StagedChanges
  private statusOf: ((copy: Repository) => Promise<Status>) | undefined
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
    /** Work that the first step would wait for, to be done while git writes files. */
    private readonly meanwhile: () => void,
  ) {
    this.turns = new StepTurns(call.graph)
    this.changes = new StagedChanges(repository)
    if (call.graph.actions.some(hasStagedStep)) this.changes.askEarly()
  }

  /** Call it first, once no other run has work hidden. */
  begin(): void {
    const withUntracked = this.call.graph.actions.some(hasFix)
    this.statusOf = askStatusEarly(this.repository, { withUntracked })
  }

  async inputsFor(
    staged: NonNullable<Step['staged']>,
  ): Promise<Record<string, string[]> | undefined> {
    return matchStaged(await this.changes.list(), this.repository.prefix, staged)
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
      const undone = keepsFixes ? [] : await fixes.undo()
      if (undone.length > 0) {
        this.note(
          `the run did not succeed, so its fixes were undone: ${someOf(undone)}. The fixed files are in ${backup.paths.replaced}`,
        )
      }
    } finally {
      await this.restore(backup, hidden, keepsFixes)
    }
    const isCommit = succeeded && this.call.hook?.name === 'pre-commit'
    if (!isCommit || !(await fixes.haveEmptiedTheCommit())) return
    if (headCommit(this.call.root) === this.head && !mayBeEmpty(this.repository.gitFolder)) {
      throw new Failure(
        'FAILED',
        'The fixes undid all that was staged, so there is nothing to commit. For an empty commit, use --allow-empty.',
      )
    }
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
    const { unstaged, untracked } = await this.statusOf!(backup.before)
    if (!unstaged.some((path) => STEERS_GIT.test(path))) {
      this.lastLook = { stamps: new Map(), untracked: new Set(untracked) }
    }
    // Hiding may swap the scripts too, so their admitted code is read first.
    const scripts = unstaged.length > 0 ? graph.actions.filter(({ exec }) => !exec) : []
    for (const { id } of scripts) await code.snapshotOf(id)
    const hiding = hidden.hide(unstaged)
    this.meanwhile()
    await hiding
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
    this.changes.noteFix()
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
