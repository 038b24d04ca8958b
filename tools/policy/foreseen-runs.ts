// In which environment each run of a call will be, as far as that is known before it starts.
import type { Action } from '../catalog/action.js'
import {
  environmentIn,
  environmentInput,
  environmentsThatAsk,
  inputsWithin,
} from '../catalog/environments.js'
import { alwaysAsks, type Graph } from '../catalog/graph.js'
import { isInline } from '../catalog/inline-steps.js'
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
  /** On the way to it lies a question that is not asked up front. */
  asksLater: boolean
}

/** One way in which an action starts another. */
interface Start extends Pick<ForeseenRun, 'action' | 'inputs' | 'isCertain' | 'asksLater'> {
  /** Inputs that say which environment it names. Left out where that is not known. */
  naming?: InputValues
}

/** The called action first. A run whose environment a script will choose is left out, with its own. */
export function foreseeRuns(
  graph: Graph,
  id: string,
  inputs: InputValues,
  keptSteps?: { has(name: string): boolean },
): ForeseenRun[] {
  const called = graph.get(id)
  const environment = environmentIn(called, inputs)
  const top = { action: called, environment, inputs, isCertain: true, asksLater: false }
  const found = new Map<string, ForeseenRun>([['', top]])
  for (const run of found.values()) {
    for (const start of startsOf(graph, run.action, run === top ? keptSteps : undefined)) {
      const child = childOf(run, start)
      const key = JSON.stringify({ ...child, action: start.action.id })
      if (child && !found.has(key)) found.set(key, child)
    }
  }
  return [...found.values()]
}

/** Each environment that a run of the call may be in. Where a script will choose, it may be any. */
export function possibleEnvironments(graph: Graph, id: string, inputs: InputValues): string[] {
  const names = foreseeRuns(graph, id, inputs).flatMap((run) => [
    ...(run.environment === undefined ? [] : [run.environment]),
    ...startsOf(graph, run.action)
      .filter((start) => !childOf(run, start))
      // If it is given none, what it starts may choose in turn.
      .flatMap(({ action }) => graph.reach(action))
      .flatMap(({ environments = {} }) => Object.keys(environments)),
  ])
  return [...new Set(names)]
}

function startsOf(
  graph: Graph,
  action: Action,
  keptSteps?: { has(name: string): boolean },
): Start[] {
  const { needs = [], calls = [], steps = {} } = action
  // An inline step is part of its workflow.
  const due = Object.entries(steps).filter(
    ([name, step]) => !isInline(step) && step.if !== false && !keptSteps?.has(name),
  )
  return [
    ...needs.map((id) => ({
      action: graph.get(id),
      inputs: {},
      naming: {},
      isCertain: true,
      asksLater: false,
    })),
    ...calls.map((id) => ({ action: graph.get(id), isCertain: false, asksLater: false })),
    ...due.flatMap(([, step]) =>
      namedBy(step, graph.get(step.uses)).map((naming) => ({
        action: graph.get(step.uses),
        naming,
        inputs: step.staged || step.matrix ? undefined : naming,
        isCertain: step.if !== COMPUTED && !step.staged && step.matrix !== COMPUTED,
        asksLater: Boolean(step.confirm),
      })),
    ),
  ]
}

function childOf(
  parent: ForeseenRun,
  { action, inputs, naming, ...start }: Start,
): ForeseenRun | undefined {
  const { environment: inherited } = parent
  const chooses = inherited === undefined && environmentInput(action) !== undefined
  if (chooses && !naming) return undefined
  const environment = environmentIn(action, inputsWithin(inherited, action, naming)) ?? inherited
  // A question shows the inputs, so it cannot be asked before they are known.
  const hasQuestion =
    (chooses && environmentsThatAsk(action).some((name) => name === environment)) ||
    (action.confirm !== false && !alwaysAsks(action))
  return {
    action,
    inherited,
    environment,
    inputs: inputs && inputsWithin(inherited, action, inputs),
    isCertain: parent.isCertain && start.isCertain,
    asksLater: parent.asksLater || start.asksLater || (hasQuestion && !inputs),
  }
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
