// The gate's judgement of the environment that a run chooses or inherits.
import type { Action } from '../../catalog/action.js'
import { environmentIn, environmentInput, inputsWithin } from '../../catalog/environments.js'
import type { Graph } from '../../catalog/graph.js'
import type { Config } from '../../define/config.js'
import { Failure } from '../../define/failure.js'
import type { InputValues } from '../../define/inputs.js'
import { foreseeRuns } from '../../policy/foreseen-runs.js'
import { refusalOfEnvironment } from '../../policy/gate.js'
import { parentRunOf } from '../../policy/lineage.js'
import type { GivenInputs } from '../model/call.js'
import type { Identity } from '../model/identity.js'

/** For a call: judges every environment that is sure to be used, before anything starts. */
export function requireEnvironments(
  { caller }: Pick<Identity, 'caller'>,
  graph: Graph,
  { id }: Action,
  inputs: InputValues,
): void {
  if (!graph.actions.some(({ environments }) => environments)) return
  for (const run of foreseeRuns(graph, id, inputs)) {
    // A condition may be there to keep a run out of this very environment.
    if (!run.isCertain) continue
    const reason = refusalOfEnvironment(caller, run)
    if (reason) throw new Failure('DENIED', reason)
  }
}

/**
 * An ops that a script starts has the variables of that script's environment, so it may not name
 * another. It chooses that one anew, since a variable grants neither a caller nor an approval.
 */
export function withinParentRun(
  identity: Identity,
  config: Config,
  action: Action,
  given: GivenInputs,
): GivenInputs {
  const environment = parentRunOf(process.env)?.environment
  // The run around it may be of another repository.
  if (environment === undefined || !Object.hasOwn(config.environments ?? {}, environment)) {
    return given
  }
  return { ...given, values: placeChild({ ...identity, environment }, action, given.values).values }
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
