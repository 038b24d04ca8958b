// Which approvals a call needs.
import type { Action } from '../../catalog/action.js'
import { environmentIn, inputsWithin } from '../../catalog/environments.js'
import { alwaysAsks, type Graph } from '../../catalog/graph.js'
import { COMPUTED } from '../../catalog/step.js'
import type { Caller } from '../../define/caller.js'
import type { Failure } from '../../define/failure.js'
import type { InputValues } from '../../define/inputs.js'
import { questionFor, questionOfEnvironment } from '../../policy/approval.js'
import { foreseeRuns } from '../../policy/foreseen-runs.js'
import { refusalOf } from '../../policy/gate.js'
import type { AdmittedCall } from '../model/call.js'

export interface Question {
  actionId: string
  /** The runs that a yes covers. */
  key: string
  text: string
  /** Not masked yet. */
  details?: string
  /** Its action is running already. */
  isInRun?: boolean
  /** The refusal when no one can be asked, if it is not the usual one. */
  unanswered?: Failure
}

/**
 * Every question that can be asked before anything starts. One that depends on inputs which a
 * script will choose is asked when the script chooses them.
 */
export function questionsUpFront({
  root,
  graph,
  action: { id },
  inputs,
}: Pick<AdmittedCall, 'root' | 'graph' | 'action' | 'inputs'>): Question[] {
  const [called, ...reached] = graph.reach(graph.get(id)) as [Action, ...Action[]]
  const known = [called, ...reached].flatMap(({ needs = [], steps = {} }) => [
    ...needs.map((uses) => ({ uses, with: {} })),
    ...Object.values(steps).filter(
      (step) => step.with !== COMPUTED && step.if === undefined && !step.staged && !step.matrix,
    ),
  ])
  const environment = environmentIn(called, inputs)
  const inherited = [
    ...questionsOfChosen(graph, id, inputs),
    ...reached.filter(alwaysAsks).flatMap((action) => ownQuestion(root, action, {})),
    ...known.flatMap((call) => {
      const action = graph.get(call.uses)
      const values = withDefaults(action, inputsWithin(environment, action, call.with ?? {}))
      const shown = Object.keys(values).length > 0 ? ` ${JSON.stringify(values)}` : ''
      return ownQuestion(root, action, values).map((question) => ({
        ...question,
        text: question.text + shown,
      }))
    }),
  ]
  // An action that always asks is listed twice if its inputs are known. Keep the one that shows them.
  const isPlaceholder = (question: Question, index: number): boolean =>
    inherited.some(
      (other, at) =>
        at > index && other.key === question.key && other.text.startsWith(question.text),
    )
  return [
    ...environmentQuestion(called, inputs),
    ...ownQuestion(root, called, inputs),
    ...inherited
      .filter((question, index) => !isPlaceholder(question, index))
      .map((question) => ({ ...question, text: `It runs ${question.actionId}: ${question.text}` })),
  ]
}

/** An agent can forge a click in its host's panel, so what it may not run needs a person's yes. */
export function unprovenClick(
  { graph, action, environment }: AdmittedCall,
  caller: Caller,
): Question[] {
  const actions = graph.reach(action)
  const possible =
    environment === undefined
      ? actions.flatMap(({ environments = {} }) => Object.values(environments))
      : [action.environments?.[environment] ?? {}]
  const isOpenToAgents =
    !refusalOf({ caller: 'agent', actions }) &&
    possible.every(({ callers }) => callers?.includes('agent') ?? true)
  if (caller === 'agent' || isOpenToAgents) return []
  const text = 'An agent may not run this. Did you ask for it?'
  return [{ actionId: action.id, key: 'unproven click', text }]
}

export function ownQuestion(root: string, action: Action, inputs: InputValues): Question[] {
  const text = questionFor(root, action, inputs)
  if (text === undefined) return []
  const key = alwaysAsks(action) ? action.id : `${action.id} ${JSON.stringify(inputs)}`
  return [{ actionId: action.id, key, text }]
}

/** For a run that chooses its environment. A yes covers all that it starts. */
export function environmentQuestion(action: Action, inputs: InputValues): Question[] {
  const name = environmentIn(action, inputs)
  const text = name && questionOfEnvironment(action, name)
  return text
    ? [{ actionId: action.id, key: `environment of ${action.id} ${JSON.stringify(inputs)}`, text }]
    : []
}

/** Where the called action has no environment, a step or a need may choose one. */
function questionsOfChosen(graph: Graph, id: string, inputs: InputValues): Question[] {
  if (!graph.actions.some(({ environments }) => environments)) return []
  const [, ...children] = foreseeRuns(graph, id, inputs)
  return children.flatMap((run) => {
    if (!run.isCertain || !run.inputs || run.inherited !== undefined) return []
    const values = withDefaults(run.action, run.inputs)
    return environmentQuestion(run.action, values).map((question) => ({
      ...question,
      text: `${question.text} ${JSON.stringify(values)}`,
    }))
  })
}

export function withDefaults({ args }: Action, given: InputValues): InputValues {
  const values = args.map((arg) => [
    arg.name,
    (Object.hasOwn(given, arg.name) ? given[arg.name] : null) ?? arg.default,
  ])
  return Object.fromEntries(values.filter(([, value]) => value !== null)) as InputValues
}
