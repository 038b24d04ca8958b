// The gate's judgement of the environment that a run chooses or inherits.
import type { Action } from '../../catalog/action.js'
import { environmentIn, environmentInput, inputsWithin } from '../../catalog/environments.js'
import type { Graph } from '../../catalog/graph.js'
import { Failure } from '../../define/failure.js'
import type { InputValues } from '../../define/inputs.js'
import { foreseeRuns } from '../../policy/foreseen-runs.js'
import { refusalOfEnvironment } from '../../policy/gate.js'
import type { Identity } from '../model/identity.js'

/** For a call: judges every environment that is known before anything starts. */
export function requireEnvironments(
  { caller }: Pick<Identity, 'caller'>,
  graph: Graph,
  { id }: Action,
  inputs: InputValues,
): void {
  if (!graph.actions.some(({ environments }) => environments)) return
  for (const run of foreseeRuns(graph, id, inputs)) {
    const reason = refusalOfEnvironment(caller, run)
    if (reason) throw new Failure('DENIED', reason)
  }
}

/** The environment of a run that another has started, and its inputs with that filled in. */
export function placeChild(
  { caller, environment: inherited }: Pick<Identity, 'caller' | 'environment'>,
  action: Action,
  given: unknown,
): { environment: string | undefined; values: unknown } {
  if (!environmentInput(action)) return { environment: inherited, values: given }
  const values = inputsWithin(inherited, action, given)
  const environment = environmentIn(action, values) ?? inherited
  const reason = refusalOfEnvironment(caller, { action, inherited, environment })
  if (reason) throw new Failure('DENIED', reason)
  return { environment, values }
}
