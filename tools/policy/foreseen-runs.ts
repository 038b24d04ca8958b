// In which environment each run of a call will be, as far as that is known before it starts.
import type { Action } from '../catalog/action.js'
import { environmentIn, environmentInput, inputsWithin } from '../catalog/environments.js'
import type { Graph } from '../catalog/graph.js'
import { COMPUTED, type Step } from '../catalog/step.js'
import type { InputValues } from '../define/inputs.js'

export interface ForeseenRun {
  action: Action
  /** The environment of the run that starts it. */
  inherited?: string
  environment?: string
  /** Left out where a script, a matrix or git gives them. */
  inputs?: InputValues
  /** False where a script decides whether it runs. */
  isCertain: boolean
}

/** The called action first. A run whose environment a script will choose is left out, with its own. */
export function foreseeRuns(
  graph: Graph,
  id: string,
  inputs: InputValues,
  keptSteps?: { has(name: string): boolean },
): ForeseenRun[] {
  const found = new Map<string, ForeseenRun>()
  const visit = (run: ForeseenRun): void => {
    const { action, inherited, environment, isCertain } = run
    const key = JSON.stringify([action.id, inherited, environment, run.inputs, isCertain])
    if (found.has(key)) return
    const isCalled = found.size === 0
    found.set(key, run)
    const start = (
      uses: string,
      given: InputValues | undefined,
      isSure: boolean,
      named = given,
    ): void => {
      const child = graph.get(uses)
      if (!named && environment === undefined && environmentInput(child)) return
      visit({
        action: child,
        inherited: environment,
        environment: environmentIn(child, inputsWithin(environment, child, named)) ?? environment,
        inputs: given && inputsWithin(environment, child, given),
        isCertain: isCertain && isSure,
      })
    }
    for (const need of action.needs ?? []) start(need, {}, true)
    for (const call of action.calls ?? []) start(call, undefined, false)
    for (const [name, step] of Object.entries(action.steps ?? {})) {
      const child = graph.get(step.uses)
      // An inline step is part of its workflow.
      if (child.source === action.source || step.if === false) continue
      if (isCalled && keptSteps?.has(name)) continue
      const isSure = (step.if ?? true) === true && !step.staged && step.matrix !== COMPUTED
      const isPlain = step.with !== COMPUTED && !step.staged && !step.matrix
      for (const named of namedBy(step, child)) {
        start(step.uses, isPlain ? named : undefined, isSure, named)
      }
    }
  }
  const action = graph.get(id)
  visit({ action, environment: environmentIn(action, inputs), inputs, isCertain: true })
  return [...found.values()]
}

/** The step's written inputs, once for each environment of its matrix. */
function namedBy(
  { with: given = {}, matrix = {}, if: condition }: Step,
  child: Action,
): (InputValues | undefined)[] {
  if (given === COMPUTED || matrix === COMPUTED) return [undefined]
  const name = environmentInput(child)?.name
  if (name === undefined || !Object.hasOwn(matrix, name)) return [given]
  // A condition may leave out some of the combinations.
  if (condition === COMPUTED) return [undefined]
  return matrix[name]!.map((value) => ({ [name]: value as string, ...given }))
}
