import { messageOf } from '../../base/errors.js'
import { visible } from '../../base/visible.js'
import { failed, failedOutcome } from '../model/outcome.js'
import type { Wrapper } from '../scope/scope.js'
import { Staging } from '../staged/staging.js'

/** For a call that checks a commit: whatever it hides comes back, however it ends. */
export const withStaging: Wrapper = async (scope, next) => {
  const { call, host, shared, run, output } = scope
  const note = (...lines: string[]): void => output.note(lines.map(visible).join('\n'))
  const staging = await Staging.open(call, run.identity.runId, note, host.confine)
  const outcome = await next({ ...scope, shared: { ...shared, staging } }).catch(failedOutcome)
  try {
    await staging.finish(outcome.error === null)
    return outcome
  } catch (error) {
    note(messageOf(error))
    return { ...outcome, error: outcome.error ?? failed(messageOf(error)) }
  }
}

/** Unstaged changes are hidden only once some action is about to run. */
export const withUnstagedHidden: Wrapper = async (scope, next) => {
  await scope.shared.staging?.hideUnstaged()
  return next(scope)
}
