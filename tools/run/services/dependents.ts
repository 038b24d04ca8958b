import { anySignal } from '../../base/signals.js'
import { ancestorsOf } from '../../catalog/step.js'
import type { ResultError } from '../../define/result.js'
import { succeeded } from '../model/outcome.js'
import type { Run } from '../model/run.js'
import { withRun, type CallScope, type Wrapper } from '../scope/scope.js'

/** When the call ends, so do the services that it started. */
export const withServicesStoppedAfter: Wrapper = (scope, next) =>
  next(scope).finally(() => scope.shared.services.stopAll(scope.run.signal))

/** Stops a run, and fails it, when a service that it depends on ends. */
export const withLossOfServices: Wrapper = async (scope, next) => {
  const { run } = scope
  const { needs = [], calls = [] } = run.action
  const loss = lossAmong(scope, [...needs, ...calls, ...earlierSteps(run)])
  const signal = anySignal(run.signal, loss)
  const outcome = loss.aborted ? succeeded(null) : await next(withRun(scope, { signal }))
  return loss.aborted ? { ...outcome, exitCode: null, error: loss.reason as ResultError } : outcome
}

/** Aborts, with the error as its reason, on the loss of any service that these actions reach. */
function lossAmong(scope: CallScope, ids: readonly string[]): AbortSignal {
  return anySignal(...servicesAmong(scope, ids).map((id) => scope.shared.services.lossSignal(id)))
}

/** The ids of the services that these actions are, or reach. */
export function servicesAmong({ call }: CallScope, ids: readonly string[]): string[] {
  const reached = new Set(ids.flatMap((id) => call.graph.reach(call.graph.get(id))))
  return [...reached].filter(({ service }) => service).map(({ id }) => id)
}

/** The actions of the steps whose failure would hold this one back. */
function earlierSteps({ identity: { step }, inherited }: Run): string[] {
  const steps = inherited.parent?.steps
  if (!step || !steps || steps[step]?.always) return []
  return [...ancestorsOf(steps, step)]
    .map((name) => steps[name]!)
    .filter(({ continueOnError }) => !continueOnError)
    .map(({ uses }) => uses)
}
