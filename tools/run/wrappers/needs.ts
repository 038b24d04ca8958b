import { needKey, type Wrapper } from '../scope/scope.js'

/** Runs the action's `needs` first, each once in a call, up to the first that fails. */
export const withNeeds: Wrapper = async (scope, next) => {
  const { shared, run, startChild } = scope
  for (const id of run.action.needs ?? []) {
    const key = needKey(id, run.identity.environment)
    const pending = shared.needs.get(key) ?? startChild(scope, { id, inputs: {} })
    shared.needs.set(key, pending)
    const { error, exitCode } = await pending
    if (!error) continue
    const message = `It needs ${id}, which failed. ${error.message}`
    return { data: null, cut: false, exitCode, error: { ...error, message } }
  }
  return next(scope)
}
