// The life of a run whose call has been approved, and of the runs that it starts.
import { uptimeMs } from '../base/clock.js'
import { scriptIdOf } from '../catalog/inline-steps.js'
import { withSourceFiles } from '../catalog/source-hash.js'
import { staysUp } from '../catalog/stays-up.js'
import { cancelled } from '../define/failure.js'
import type { Result } from '../define/result.js'
import { SERVICE_LOG_BYTES } from '../state/cut-log.js'
import { requireShallow } from './admission/admit.js'
import { approveChild } from './admission/approve.js'
import { placeChild } from './admission/environment.js'
import { checkInputs } from './admission/inputs.js'
import { runBody } from './body/run-body.js'
import { askingFrom } from './model/host.js'
import { identifyChild } from './model/identity.js'
import { failedOutcome, resultOf, succeeded } from './model/outcome.js'
import { RunClock } from './model/run-clock.js'
import { handsDataOn, isTopRun, readsDataOf, waitedForBy, type Run } from './model/run.js'
import { inputsToRecord, stagedListsIn } from './model/staged-lists.js'
import { audienceOf, notify, refuseAndNotify } from './output/notify/notify.js'
import { record } from './output/records.js'
import { RunOutput } from './output/run-output.js'
import { needKey, type Body, type CallScope, type Child, type Scope } from './scope/scope.js'
import { wrapped } from './wrappers/wrappers.js'

const runWrapped: Body = wrapped(async (scope) => {
  const { steps, service, onlyNeeds } = scope.run.action
  if (onlyNeeds) return succeeded(null)
  if (service) return (await import('./services/run-service.js')).runService(scope, service.ready)
  if (steps) return (await import('./workflow/run-workflow.js')).runWorkflow(scope, steps)
  return runBody(scope)
})

/**
 * Throws only before the run has started: one that cannot be recorded does not start. The Result is
 * redacted, but for the `data` of a child, which its parent redacts in turn.
 */
export async function runAction(around: CallScope, waiting: Run): Promise<Result> {
  const { call, host, shared } = around
  if (waiting.signal?.aborted) throw cancelled()
  const scriptId = scriptIdOf(waiting.action.id)
  const script = call.graph.get(scriptId)
  const sourceHash = await withSourceFiles(call.root, script, call.code.hashOf(scriptId))
  // Time spent waiting for a person is not the action's.
  const identity = { ...waiting.identity, startedAt: uptimeMs() }
  const run = { ...waiting, identity }
  const { root } = call
  const { redactor } = shared.secrets
  const facts = {
    inputs: redactor.json(inputsToRecord(run.inputs, run.inherited.staged)),
    sourceHash,
    approvedBy: run.approvedBy,
    answers: run.answers,
    confined: Boolean(run.action.sandbox ?? host.confine),
  }
  const start = record(root, 'start', identity, facts)

  const mostLogBytes = staysUp(call.graph, run.action.id) ? SERVICE_LOG_BYTES : undefined
  const output = new RunOutput(root, run, redactor, { mostLogBytes, streams: host.streams })
  const scope = { call, host, shared, run, output, clock: new RunClock(around.clock), startChild }
  const outcome = await runWrapped(scope).catch(failedOutcome)

  const result = resultOf(identity, output.redactOutcome(outcome), output.close())
  let last = start
  try {
    const approvedBy = run.approvedBy ?? run.answers.at(-1)?.approvedBy ?? null
    last = record(
      root,
      'end',
      identity,
      { ...facts, approvedBy, stoppedBy: outcome.stoppedBy },
      result,
    )
  } catch (error) {
    // The action has run. To report a failure now would invite running it twice.
    result.logs += `\nops: ${failedOutcome(error).error?.message}\n`
  }
  shared.services.unlist(identity.runId)
  const occasion = result.ok ? 'success' : 'failure'
  await notify(audienceOf(call, run.emit), { occasion, identity, result, record: last, start })
  if (isTopRun(run)) return result
  // The run that started this one may use its data as an input, so it gets the true values.
  if (handsDataOn(run)) shared.secrets.learnFrom(outcome.data, result.data)
  return { ...result, data: outcome.data }
}

function startChild(parent: Scope, child: Child): Promise<Result> {
  const { call, shared, run } = parent
  const identity = identifyChild(run.identity, child.id, child.step?.name)
  const { redactor } = shared.secrets
  const answers: Run['answers'] = []
  const result = approveAndRunChild(parent, child, { identity, answers }).catch((error: unknown) =>
    refuseAndNotify(audienceOf(call, run.emit), identity, {
      error,
      redactor,
      answers,
      inputs: child.inputs,
    }),
  )
  // A step that runs an action with its defaults is the run that a later `needs` asks for.
  const isDefaultStep = child.step && Object.keys(child.inputs ?? {}).length === 0
  const key = needKey(identity.actionId, identity.environment)
  if (isDefaultStep && !shared.needs.has(key)) shared.needs.set(key, result)
  return result
}

/** The gate judged the child with the whole graph. Only its inputs are new. */
async function approveAndRunChild(
  scope: Scope,
  child: Child,
  { identity, answers }: Pick<Run, 'identity' | 'answers'>,
): Promise<Result> {
  const { call, shared, run: parent, output, clock } = scope
  const { step, signal = parent.signal } = child
  const host = step ? askingFrom(step.path, scope.host) : scope.host
  const { redactor } = shared.secrets
  requireShallow(identity)
  const action = call.graph.get(identity.actionId)
  const staged = step?.staged ?? parent.inherited.staged
  const { environment, values } = placeChild(identity, action, child.inputs)
  const given = { values, unbounded: stagedListsIn(child.inputs, staged) }
  const inputs = await checkInputs(call.root, action, { ...given, byPerson: call.byPerson })
  const asking = { host, signal, midway: { clock, output, answers } }
  const run: Run = {
    identity: { ...identity, environment },
    action,
    inputs,
    approvedBy: await approveChild(
      { ...call, redactor },
      asking,
      { action, inputs, environment, isInherited: identity.environment !== undefined },
      step?.question,
    ),
    answers,
    inherited: {
      parent: parent.action,
      env: step && { ...parent.inherited.env, ...parent.action.env },
      waitedFor: waitedForBy(parent, action.id, step?.name),
      locks: parent.inherited.locks,
      ignoresData: !readsDataOf(parent, action.id, step?.name),
      staged,
      inline: step?.inline,
    },
    signal,
    emit: step
      ? (event) => output.forward({ ...event, path: [...step.path, ...(event.path ?? [])] })
      : output.forward,
  }
  const start = (started: Run): Promise<Result> => runAction({ ...scope, host }, started)
  return action.service ? shared.services.start(run, start) : start(run)
}
