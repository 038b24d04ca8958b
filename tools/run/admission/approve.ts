// Asks a person the questions of a call, and throws unless the answer is yes.
import type { Action } from '../../catalog/action.js'
import type { Caller } from '../../define/caller.js'
import { cancelled, Failure } from '../../define/failure.js'
import type { InputValues } from '../../define/inputs.js'
import { commandFor } from '../../generate/example-command.js'
import { approvalText } from '../../policy/approval.js'
import { agentShellMarker } from '../../policy/lineage.js'
import type { AdmittedCall, ApprovedCall } from '../model/call.js'
import type { Host } from '../model/host.js'
import { ownQuestion, questionsUpFront, unprovenClick, type Question } from './questions.js'

const LONGEST_COMMAND = 4000

interface Asking {
  host: Host
  caller: Caller
  signal: AbortSignal | undefined
}

/** What a question is about. */
interface Subject {
  action: Action
  inputs: InputValues
}

/** Asks once, before anything starts, for all that can be known by then. */
export async function approveUpFront(
  call: AdmittedCall,
  asking: Asking,
  guardQuestions: readonly Question[],
): Promise<Pick<ApprovedCall, 'approvals'> & { approvedBy: string | null }> {
  const { graph, action } = call
  const questions = [
    ...guardQuestions,
    ...(asking.host.server ? unprovenClick(graph, action, asking.caller) : []),
    ...questionsUpFront(call),
  ]
  if (questions.length === 0) return { approvals: new Map(), approvedBy: null }
  const approvedBy = await requireApproval(call, asking, call, questions)
  return { approvals: new Map(questions.map(({ key }) => [key, approvedBy])), approvedBy }
}

/** Asks what was not answered up front. Gives who approved, or null if nothing needs approval. */
export async function approveChild(
  call: ApprovedCall & Pick<AdmittedCall, 'redactor'>,
  asking: Asking,
  child: Subject,
  stepQuestion?: string,
): Promise<string | null> {
  const [own] = ownQuestion(call.root, child.action, child.inputs)
  const approvedBefore = own && call.approvals.get(own.key)
  const questions = [
    ...(own && !approvedBefore ? [own] : []),
    ...(stepQuestion ? [{ actionId: child.action.id, key: 'step', text: stepQuestion }] : []),
  ]
  if (questions.length === 0) return approvedBefore ?? null
  return requireApproval(call, asking, child, questions)
}

async function requireApproval(
  call: AdmittedCall,
  { host, signal }: Asking,
  { action, inputs }: Subject,
  questions: readonly Question[],
): Promise<string> {
  const shown = call.redactor.json(inputs)
  const texts = questions.map(({ text }) => call.redactor.text(text))
  const answer = await host.approve?.({
    actionId: action.id,
    effect: action.effect,
    inputs: shown,
    question: approvalText(action, shown, texts),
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
  throw questions.find(({ unanswered }) => unanswered)?.unanswered ?? noOneToAsk(call, action)
}

/** Even for a step, the command is that of the whole call, since a person would repeat all of it. */
function noOneToAsk({ action: called, inputs, redactor }: AdmittedCall, { id }: Action): Failure {
  const marker = agentShellMarker(process.env)
  const whyNoOne = marker
    ? `${marker} shows that this is an agent's shell, where nothing approves`
    : 'no one can be asked here'
  const command = commandFor(called, redactor.json(inputs) as InputValues)
  return new Failure(
    'CONFIRMATION_REQUIRED',
    `${id} needs a person's approval, and ${whyNoOne}. ` +
      `A person can run it in a terminal, from the repository root:\n  ` +
      (command.length <= LONGEST_COMMAND ? command : `${commandFor(called, {})} --inputs=<file>`),
  )
}
