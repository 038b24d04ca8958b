// Asks a person the questions of a call, and throws unless the answer is yes.
import { isDeepStrictEqual } from 'node:util'
import type { Action } from '../../catalog/action.js'
import { EFFECTS } from '../../catalog/graph.js'
import { cancelled, Failure } from '../../define/failure.js'
import type { InputValues } from '../../define/inputs.js'
import { commandFor, placeholderFor } from '../../generate/example-command.js'
import { approvalText, declined, inRunQuestionFor } from '../../policy/approval.js'
import { shownDetails, type ReadConfirmation } from '../../policy/confirmation.js'
import { agentShellMarker } from '../../process/agent-shell.js'
import type { AdmittedCall, ApprovedCall, Call } from '../model/call.js'
import type { Host } from '../model/host.js'
import type { Identity } from '../model/identity.js'
import { noteCode } from './held-code.js'
import { askAndRecord, askerInRun, type Midway } from './in-run.js'
import { environmentQuestion, ownQuestion, type Question } from './questions.js'

const LONGEST_COMMAND = 4000
const HOW_TO_RUN = 'A person can run it in a terminal'

interface Asking {
  host: Host
  signal: AbortSignal | undefined
  midway?: Midway
}

/** What a question is about. */
interface Subject {
  action: Action
  inputs: InputValues
  environment?: string
}

interface Asked extends Subject, Pick<AdmittedCall, 'redactor'> {
  questions: readonly Question[]
}

/** An admitted call, with all that can be asked about it before anything starts. */
export interface ToApprove {
  readonly admitted: AdmittedCall
  readonly call: Call
  readonly host: Host
  readonly identity: Identity
  readonly questions: readonly Question[]
}

/** Asks once for all the calls, and gives who approved. A denial is that of the first call that has a question. */
export async function approveUpFront(
  all: readonly ToApprove[],
): Promise<{ by?: string; denial?: { of: ToApprove; error: unknown } }> {
  const calls = all.map(({ admitted }) => admitted)
  for (const each of all) {
    try {
      const asker = askerInRun(each.admitted)
      if (asker) await requireSomeoneToAsk(calls, each.host, asker)
    } catch (error) {
      return { denial: { of: each, error } }
    }
  }

  const approved = all[0]?.call.approved
  if (approved) return { by: approved.by }
  const asked = new Set<string>()
  const subjects = all.flatMap(({ admitted, questions }) => {
    // The question of an action that several of them reach is shown once.
    const isNew = ({ key, text, actionId }: Question): boolean =>
      actionId === admitted.action.id || !asked.has(key + text)
    const unasked = questions.filter(isNew)
    for (const { key, text } of questions) asked.add(key + text)
    return unasked.length > 0 ? { ...admitted, questions: unasked } : []
  })
  const first = all.find(({ questions }) => questions.length > 0)
  if (!first) return {}
  const { host, call } = first
  try {
    return { by: await requireApproval(calls, { host, signal: call.signal }, subjects) }
  } catch (error) {
    return { denial: { of: first, error } }
  }
}

/** Asks what was not answered up front. Gives who approved, or null if nothing needs approval. */
export async function approveChild(
  call: ApprovedCall & Pick<AdmittedCall, 'redactor'>,
  asking: Asking,
  child: Subject & { isInherited?: boolean },
  stepQuestion?: ReadConfirmation,
): Promise<string | null> {
  if (inRunQuestionFor(call.root, child.action, child.inputs) !== undefined) {
    await requireSomeoneToAsk([call], asking.host, child)
  }
  const own = [
    ...(child.isInherited ? [] : environmentQuestion(child.action, child.inputs)),
    ...ownQuestion(call.root, child.action, child.inputs),
  ]
  const approvedBefore = own[0] && call.approvals.get(own[0].key)
  const questions = [
    ...own.filter(({ key }) => !call.approvals.has(key)),
    ...(stepQuestion ? [{ actionId: child.action.id, key: 'step', ...stepQuestion }] : []),
  ]
  if (questions.length === 0) return approvedBefore ?? null
  return requireApproval([call], asking, [{ ...child, questions, redactor: call.redactor }])
}

/** Asks what a running script has asked, and throws unless the answer is yes. */
export async function approveInRun(
  call: AdmittedCall,
  asking: Asking,
  subject: Subject,
  confirmation: ReadConfirmation,
): Promise<void> {
  const question = { actionId: subject.action.id, key: 'in run', isInRun: true, ...confirmation }
  await requireApproval([call], asking, [
    { ...subject, questions: [question], redactor: call.redactor },
  ])
}

/** So that a script does not get halfway before it finds that no one is there. */
async function requireSomeoneToAsk(
  calls: readonly AdmittedCall[],
  host: Host,
  { action, environment }: Omit<Subject, 'inputs'>,
): Promise<void> {
  const { approve, canAsk = () => true } = host
  if (!approve || !(await canAsk({ environment }))) throw noOneToAsk(calls, action, host)
}

async function requireApproval(
  calls: readonly AdmittedCall[],
  { host, signal, midway }: Asking,
  subjects: readonly Asked[],
): Promise<string> {
  const { action, inputs, environment, redactor } = subjects[0]!
  const questions = subjects.flatMap((subject) => subject.questions)
  const effect = EFFECTS.findLast((one) => subjects.some((each) => each.action.effect === one))
  const requireSameCode = await noteCode(calls)
  const details = questions.find((question) => question.details)?.details
  const isInRun = questions.some((question) => question.isInRun)
  const request = {
    actionId: action.id,
    effect: effect ?? action.effect,
    inputs: redactor.json(inputs),
    ...(environment !== undefined && { environment }),
    question: subjects.map(textOf).join('\n'),
    ...(details && { details: shownDetails(details, redactor) }),
    signal,
  }
  const answer = await (midway
    ? askAndRecord(midway, host.approve, request, isInRun)
    : host.approve?.(request))
  if (signal?.aborted) throw cancelled()
  if (typeof answer === 'object') {
    await requireSameCode()
    return answer.by
  }
  if (answer === 'declined') throw withDoubt(declined(action, isInRun), calls, host)
  throw (
    questions.find(({ unanswered }) => unanswered)?.unanswered ?? noOneToAsk(calls, action, host)
  )
}

function textOf({ action, inputs, environment, questions, redactor }: Asked): string {
  const texts = questions.map(({ text }) => redactor.text(text))
  return approvalText(action, redactor.json(inputs), texts, environment)
}

/** A server cannot tell a person's no from that of a headless client, which shows no question. */
function withDoubt(no: Failure, calls: readonly AdmittedCall[], { server }: Host): Failure {
  const doubt = 'A client with no person before it may have declined by itself.'
  return server ? new Failure(no.code, `${no.message} ${doubt} ${howToRun(calls)}`) : no
}

function noOneToAsk(calls: readonly AdmittedCall[], { id }: Action, { server }: Host): Failure {
  // Some clients mark their servers as they do their shells.
  const marker = !server && agentShellMarker(process.env)
  const whyNoOne = marker
    ? `${marker} shows that this is an agent's shell, where nothing approves`
    : 'no one can be asked here'
  return new Failure(
    'CONFIRMATION_REQUIRED',
    `${id} needs a person's approval, and ${whyNoOne}. ${howToRun(calls)}`,
  )
}

/** Even for a step, the command is that of the whole call, since a person would repeat all of it. */
function howToRun(calls: readonly AdmittedCall[]): string {
  const hasMasks = calls.some((call) => maskedInputs(call).length > 0)
  const filling = hasMasks ? ', with the true value for each input that is masked (***) here' : ''
  const commands = calls.map(commandOf).join(' && ')
  return `${HOW_TO_RUN}, from the repository root${filling}:\n  ${commands}`
}

/** For a refusal that has become a request, and so has better advice. */
export function withoutHowToRun(message: string): string {
  return message.replace(new RegExp(` ${HOW_TO_RUN}.*\\n {2}.*`), '')
}

function maskedInputs({ inputs, redactor }: Omit<Asked, 'questions'>): string[] {
  const shown = redactor.json(inputs) as InputValues
  return Object.keys(inputs).filter((name) => !isDeepStrictEqual(shown[name], inputs[name]))
}

/** Pasted into a shell, a mask would become the input. A placeholder is an error there. */
export function commandOf(call: Omit<Asked, 'questions'>): string {
  const { action, inputs } = call
  const masked = maskedInputs(call)
  const plain = Object.fromEntries(
    Object.entries(inputs).filter(([name]) => !masked.includes(name)),
  )
  const command = [commandFor(action, plain), ...masked.map(placeholderFor)].join(' ')
  return command.length <= LONGEST_COMMAND ? command : `${commandFor(action, {})} --inputs=<file>`
}
