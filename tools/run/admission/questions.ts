// Which approvals a call needs, and asking for them.
import type { Action } from '../../catalog/action.js'
import { alwaysAsks, type Graph } from '../../catalog/graph.js'
import { COMPUTED } from '../../catalog/step.js'
import { cancelled, Failure } from '../../define/failure.js'
import type { InputValues } from '../../define/inputs.js'
import { commandFor } from '../../generate/example-command.js'
import { approvalText, questionFor } from '../../policy/approval.js'
import { refusalOf } from '../../policy/gate.js'
import type { Run, Trace } from '../model/run.js'

const LONGEST_COMMAND = 4000

export interface Question {
  actionId: string
  /** The runs that a yes covers. */
  key: string
  text: string
  /** The refusal when no one can be asked, if it is not the usual one. */
  unanswered?: Failure
}

/**
 * Every question that can be asked before anything starts. One that depends on inputs which a
 * script will choose is asked when the script chooses them.
 */
export function questionsUpFront(graph: Graph, id: string, inputs: InputValues): Question[] {
  const [called, ...reached] = graph.reach(graph.get(id)) as [Action, ...Action[]]
  const known = [called, ...reached].flatMap(({ needs = [], steps = {} }) => [
    ...needs.map((uses) => ({ uses, with: {} })),
    ...Object.values(steps).filter(
      (step) => step.with !== COMPUTED && step.if === undefined && !step.staged,
    ),
  ])
  const inherited = [
    ...reached.filter(alwaysAsks).flatMap((action) => ownQuestion(action, {})),
    ...known.flatMap((call) => {
      const action = graph.get(call.uses)
      const values = withDefaults(action, call.with ?? {})
      const shown = Object.keys(values).length > 0 ? ` ${JSON.stringify(values)}` : ''
      return ownQuestion(action, values).map((question) => ({
        ...question,
        text: question.text + shown,
      }))
    }),
  ]
  // One that always asks stands once, with its inputs where they are known.
  const isPlaceholder = (question: Question, index: number): boolean =>
    inherited.some(
      (other, at) =>
        at > index && other.key === question.key && other.text.startsWith(question.text),
    )
  return [
    ...ownQuestion(called, inputs),
    ...inherited
      .filter((question, index) => !isPlaceholder(question, index))
      .map((question) => ({ ...question, text: `It runs ${question.actionId}: ${question.text}` })),
  ]
}

/** An agent can reach its host's routes, so there a request is no proof that a person made it. */
export function unprovenClick({ call, action, graph }: Trace, { caller }: Run): Question[] {
  if (
    !call.server ||
    caller === 'agent' ||
    !refusalOf({ caller: 'agent', actions: graph.reach(action) })
  ) {
    return []
  }
  return [
    {
      actionId: action.id,
      key: 'unproven click',
      text: 'An agent may not run this. Did you ask for it?',
    },
  ]
}

export function ownQuestion(action: Action, inputs: InputValues): Question[] {
  const text = questionFor(action, inputs)
  if (text === undefined) return []
  const key = alwaysAsks(action) ? action.id : `${action.id} ${JSON.stringify(inputs)}`
  return [{ actionId: action.id, key, text }]
}

/** Asks once for all the questions. Gives who approved, or null if there was nothing to ask. */
export async function requireApproval(
  { approve, redactor, action: called, inputs: calledWith }: Trace,
  { signal }: Run,
  action: Action,
  inputs: InputValues,
  questions: Question[],
): Promise<string | null> {
  if (questions.length === 0) return null
  const shown = redactor.json(inputs)
  const question = approvalText(
    action,
    shown,
    questions.map(({ text }) => text),
  )
  const answer = await approve?.({
    actionId: action.id,
    effect: action.effect,
    inputs: shown,
    question,
    signal,
  })
  if (signal?.aborted) throw cancelled()
  if (typeof answer === 'object') return answer.by
  if (answer === 'declined') {
    throw new Failure(
      'DENIED',
      `${action.id} was not approved, so it was not run. Do not try again unless asked to.`,
    )
  }
  const special = questions.find(({ unanswered }) => unanswered)?.unanswered
  if (special) throw special
  // In mid-run too, it is the whole call that a person would repeat.
  const command = commandFor(called, redactor.json(calledWith) as InputValues)
  throw new Failure(
    'CONFIRMATION_REQUIRED',
    `${action.id} needs a person's approval, and no one can be asked here. ` +
      `A person can run it in a terminal, from the repository root:\n  ` +
      (command.length <= LONGEST_COMMAND ? command : `${commandFor(called, {})} --inputs=<file>`),
  )
}

function withDefaults({ args }: Action, given: InputValues): InputValues {
  const values = args.map((arg) => [
    arg.name,
    (Object.hasOwn(given, arg.name) ? given[arg.name] : null) ?? arg.default,
  ])
  return Object.fromEntries(values.filter(([, value]) => value !== null)) as InputValues
}
