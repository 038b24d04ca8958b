// The life of a run that has been admitted, and of the runs that it starts.
import { quote } from '../base/text.js'
import { idFromTyped } from '../catalog/names.js'
import { sourceHash } from '../catalog/script-store.js'
import { cancelled, Failure } from '../define/failure.js'
import type { InputValues } from '../define/inputs.js'
import type { Result } from '../define/result.js'
import { newRunId } from '../state/run-id.js'
import { requireShallow } from './admission/admit.js'
import { checkInputs } from './admission/inputs.js'
import { ownQuestion, requireApproval } from './admission/questions.js'
import { aroundBody } from './wrappers/wrappers.js'
import type { Outcome } from './body/read-outcome.js'
import { runBody } from './body/run-body.js'
import type { EventListener } from './model/events.js'
import { notify } from './output/notify.js'
import { RunOutput } from './output/run-output.js'
import { failedOutcome, record, refuse, resultOf } from './output/records.js'
import { withServices } from './services/with-services.js'
import type { Run, Trace } from './model/run.js'
import { runWorkflow } from './workflow/run-workflow.js'

/** Starts another action as a child of a run. */
export type StartChild = (child: {
  id: string
  inputs: unknown
  signal?: AbortSignal
  /** For a step of a workflow, with the question that comes before it. */
  step?: { name: string; question?: string }
}) => Promise<Result>

/** Throws only before the run has started: no record, no run. */
export async function perform(
  trace: Trace,
  run: Run,
  inputs: InputValues,
  approvedBy: string | null,
): Promise<Result> {
  const { root } = trace.store
  const action = trace.graph.get(run.actionId)
  if (run.signal?.aborted) throw cancelled()
  const facts = {
    inputs: trace.redactor.json(inputs),
    sourceHash: sourceHash(trace.scripts.get(action.id)!),
    approvedBy,
    confined: Boolean(action.sandbox ?? trace.call.confine),
  }
  // Time spent waiting for a person is not the action's.
  run.startedAt = performance.now()
  record(root, 'start', run, facts)

  const output = new RunOutput(root, run, trace.redactor, { keep: !action.interactive })
  const startChild: StartChild = ({ id, inputs: given, signal = run.signal, step }) => {
    const child = { ...childOf(run, id), signal, emit: output.forward }
    if (!step) return performChild(trace, child, given)
    const emit: EventListener = (event) =>
      output.forward({ ...event, path: [step.name, ...(event.path ?? [])] })
    const env = { ...run.env, ...action.env }
    const result = performChild(
      trace,
      { ...child, step: step.name, env, emit },
      given,
      step.question,
    )
    // A step that runs an action with its defaults is the run that a later `needs` asks for.
    const hasDefaults = Object.keys(given ?? {}).length === 0
    if (hasDefaults && !trace.needs.has(child.actionId)) trace.needs.set(child.actionId, result)
    return result
  }
  const callDeclared: StartChild = async (child) => {
    if (action.calls?.includes(idFromTyped(child.id))) return startChild(child)
    const failure = undeclaredCall(action.id, child.id)
    return refuse(root, childOf(run, child.id), failure, trace.redactor, child.inputs)
  }

  let outcome: Outcome
  try {
    if (!action.steps) await trace.staging?.hideUnstaged()
    const flow = { trace, run, inputs, output, startChild }
    outcome = await withServices(flow, async (launch) => {
      const body = (): Promise<Outcome> =>
        action.steps
          ? runWorkflow(flow, action.steps)
          : runBody(trace, run, inputs, output, callDeclared, undefined, launch)
      return (await runNeeds(trace, action.needs ?? [], startChild)) ?? aroundBody(flow, body)
    })
  } catch (error) {
    outcome = failedOutcome(error)
  }

  const result = resultOf(run, output.redactOutcome(outcome), output.close())
  try {
    record(root, 'end', run, facts, result)
  } catch (error) {
    // The action has run. To report a failure now would invite running it twice.
    result.logs += `\nops: ${failedOutcome(error).error?.message}\n`
  }
  trace.services.unlist(run.runId)
  await notify(trace, run, result)
  return result
}

export function undeclaredCall(caller: string, called: string): Failure {
  return new Failure('DENIED', `${caller} does not list ${quote(called)} in "calls". Add it there.`)
}

/** The gate has judged it already, with the whole graph. Its inputs are new. */
async function performChild(
  trace: Trace,
  run: Run,
  given: unknown,
  stepQuestion?: string,
): Promise<Result> {
  try {
    requireShallow(run)
    const action = trace.graph.get(run.actionId)
    const inputs = await checkInputs(trace.store.root, action, { values: given })
    const [own] = ownQuestion(action, inputs)
    const approvedBefore = own && trace.approvals.get(own.key)
    const questions = [
      ...(own && !approvedBefore ? [own] : []),
      ...(stepQuestion ? [{ actionId: action.id, key: 'step', text: stepQuestion }] : []),
    ]
    const approvedBy =
      (await requireApproval(trace, run, action, inputs, questions)) ?? approvedBefore ?? null
    const start = (child: Run): Promise<Result> => perform(trace, child, inputs, approvedBy)
    return await (action.service ? trace.services.start(run, start) : start(run))
  } catch (error) {
    return refuse(trace.store.root, run, error, trace.redactor, given)
  }
}

/** The outcome of the run if one of them fails. */
async function runNeeds(
  trace: Trace,
  ids: readonly string[],
  startChild: StartChild,
): Promise<Outcome | undefined> {
  for (const id of ids) {
    const pending = trace.needs.get(id) ?? startChild({ id, inputs: {} })
    trace.needs.set(id, pending)
    const { error, exitCode } = await pending
    if (error) {
      return {
        data: null,
        cut: false,
        exitCode,
        error: { ...error, message: `It needs ${id}, which failed. ${error.message}` },
      }
    }
  }
  return undefined
}

function childOf(parent: Run, id: string): Run {
  return {
    ...parent,
    runId: newRunId(),
    actionId: idFromTyped(id),
    parentRunId: parent.runId,
    step: null,
    env: undefined,
    keptSteps: undefined,
    onReady: undefined,
    startedBy: parent.actionId,
    depth: parent.depth + 1,
    startedAt: performance.now(),
  }
}
