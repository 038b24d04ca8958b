import { inRunQuestionFor } from '../../policy/approval.js'
import type { Wrapper } from '../scope/scope.js'

/** No error, since a script that finds nothing to do has nothing to ask. */
export const withNoteIfUnasked: Wrapper = async (scope, next) => {
  const { call, run, clock, output } = scope
  const waitsBefore = clock.waits
  const outcome = await next(scope)
  const mayAsk = inRunQuestionFor(call.root, run.action, run.inputs) !== undefined
  if (mayAsk && !outcome.error && clock.waits === waitsBefore) {
    output.note(`${run.action.id} ended without asking its question, so no one approved this run.`)
  }
  return outcome
}
