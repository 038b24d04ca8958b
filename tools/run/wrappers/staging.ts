import { basename } from 'node:path'
import { messageOf } from '../../base/errors.js'
import { visible } from '../../base/visible.js'
import { Failure } from '../../define/failure.js'
import { openBackups, pruneBackups } from '../../state/backups.js'
import { failed, failedOutcome } from '../model/outcome.js'
import { withRun, type Scope, type Wrapper } from '../scope/scope.js'
import { AllFiles } from '../staged/all-files.js'
import type { Note } from '../staged/backup.js'
import { gitEnvironment } from '../staged/git-environment.js'
import { recoverLeftWork, untold } from '../staged/left-work.js'
import { readManifest } from '../staged/manifest.js'
import type { Report } from '../staged/recover.js'
import { Repository } from '../staged/repository.js'
import {
  lifeOfStaging,
  lockStaging,
  markOfStaging,
  wasReadWhileHidden,
} from '../staged/staging-lock.js'
import { Staging } from '../staged/staging.js'

/** Not for ever: a step that clears its environment hides that its own commit is nested. */
const PATIENCE_MS = 30_000

/** For a call that checks a commit: whatever it hides comes back, however it ends. */
export const withStaging: Wrapper = async (scope, next) => {
  const { call, shared, run } = scope
  const { runId } = run.identity
  const note = noteTo(scope)
  const repository = await openRepository(scope)
  const loadMasks = (): void => void shared.secrets.redactor.json({ files: runId })
  const staging = new Staging(call, runId, repository, note, loadMasks)
  let release: (() => void) | undefined
  try {
    release = await takeTurn(scope, repository)
    staging.begin()
    const locks = [...(run.inherited.locks ?? []), markOfStaging(runId)]
    const inner = withRun(scope, { inherited: { ...run.inherited, locks } })
    const outcome = await next({ ...inner, shared: { ...shared, staging } }).catch(failedOutcome)
    try {
      await staging.finish(outcome.error === null)
      return outcome
    } catch (error) {
      if (outcome.error) note(messageOf(error))
      return { ...outcome, error: outcome.error ?? failed(messageOf(error)) }
    }
  } finally {
    release?.()
    repository.close()
  }
}

/** In place of `withStaging`. It moves nothing, so it has nothing to lock or to put back. */
export const withAllFiles: Wrapper = async (scope, next) => {
  const repository = await openRepository(scope)
  const staging = new AllFiles(scope.call.graph, repository)
  try {
    return await next({ ...scope, shared: { ...scope.shared, staging } })
  } finally {
    repository.close()
  }
}

/** Unstaged changes are hidden only once some action is about to run. */
export const withUnstagedHidden: Wrapper = async (scope, next) => {
  await scope.shared.staging?.hideUnstaged()
  return next(scope)
}

/** A server may have started long before the kill, and a program's call has no command around it. */
export const withLeftWorkBack: Wrapper = async (scope, next) => {
  tell(scope, await recoverLeftWork(scope.call.root))
  return next(scope)
}

function openRepository({ call, host, run }: Scope): Promise<Repository> {
  return Repository.open(call.root, {
    confine: host.confine,
    ...gitEnvironment(call, run.identity.caller === 'agent' || host.server !== undefined),
  })
}

/** Gives the way to end the turn. */
async function takeTurn(scope: Scope, repository: Repository): Promise<() => void> {
  const { signal, inherited } = scope.run
  const level = (inherited.locks ? openBackups(repository.gitFolder) : []).filter(
    (paths) =>
      inherited.locks?.includes(markOfStaging(basename(paths.folder))) &&
      lifeOfStaging(repository, readManifest(paths)) !== 'dead',
  ).length
  // While this waited, git's lock on the index would keep the other run from staging its fixes.
  const holdsIndex = repository.isLock && level === 0
  const release = await lockStaging(repository, {
    level,
    signal,
    patienceMs: holdsIndex ? 0 : PATIENCE_MS,
    onWait: (advice) => noteTo(scope)(`waiting for another run that checks staged files.${advice}`),
  })
  if (!release) {
    throw new Failure(
      'UNAVAILABLE',
      'Another run is checking the staged files of this work tree. Try again when it has ended.',
    )
  }
  try {
    if (level === 0 && openBackups(repository.gitFolder).length > 0) {
      tell(scope, await (await import('../staged/recover.js')).recoverUnderLock(repository))
    }
    pruneBackups(repository.gitFolder)
    if (!holdsIndex || !wasReadWhileHidden(repository)) return release
    throw new Failure(
      'UNAVAILABLE',
      'git read your files while another run had their unstaged changes hidden. They are back: commit again.',
    )
  } catch (error) {
    release()
    throw error
  }
}

function tell(scope: Scope, reports: Report[]): void {
  // An agent and the panel do not see what their server has printed.
  const seesOnlyTheRun = scope.host.server ?? scope.run.identity.caller === 'panel'
  const texts = seesOnlyTheRun ? reports.map(({ text }) => text) : untold(reports)
  for (const text of texts) noteTo(scope)(...text.split('\n'))
}

function noteTo({ output }: Scope): Note {
  return (...lines) => output.note(lines.map(visible).join('\n'))
}
