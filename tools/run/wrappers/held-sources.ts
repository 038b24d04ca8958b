import { scriptIdOf } from '../../catalog/inline-steps.js'
import { requireHeldSources } from '../admission/same-sources.js'
import type { Wrapper } from '../scope/scope.js'

/** Much time may have passed since they were judged: in earlier steps, `needs` or a lock. */
export const withHeldSources: Wrapper = async (scope, next) => {
  const { call, run } = scope
  await requireHeldSources(call, [call.graph.get(scriptIdOf(run.action.id))])
  return next(scope)
}
