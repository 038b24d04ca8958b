import { idFromTyped } from '../catalog/names.js'
import type { ScriptStore } from '../catalog/script-store.js'
import type { Result } from '../define/result.js'
import { inheritCaller, parentRunOf } from '../policy/lineage.js'
import { requireSandbox } from '../policy/sandbox.js'
import { pruneRunFiles } from '../state/prune.js'
import { newRunId } from '../state/run-id.js'
import { admit, type Known } from './admission/admit.js'
import { basicRedactor, requireSecrets } from '../policy/grants.js'
import { questionsUpFront, requireApproval, unprovenClick } from './admission/questions.js'
import { fitForAgent } from './agent/agent-result.js'
import { guardLoops } from './agent/loop-guards.js'
import type { Call } from './model/call.js'
import { perform } from './run-action.js'
import { refuse } from './output/records.js'
import { outlivesCall } from '../catalog/stays-up.js'
import { onWhatIsStaged } from './wrappers/staging.js'
import type { Run } from './model/run.js'

/** The one way to run an action, for every caller. An expected failure is a Result, not a throw. */
export async function invoke(store: ScriptStore, call: Call): Promise<Result> {
  const run = newRun(call)
  const known: Known = { inputs: call.inputs }
  let result: Result
  try {
    // The whole graph is judged before any of it starts.
    const { trace, inputs } = await admit(store, call, run, known)
    const { config, action, graph } = trace
    const actions = graph.reach(action)
    requireSecrets({ config, actions }, trace.grants)
    if (actions.some(({ sandbox }) => sandbox)) requireSandbox()

    const launch = outlivesCall(trace) ? (await import('./services/detach.js')).detach : perform

    // What a script starts is part of a call that has been counted.
    const conversation = run.depth === 0 ? call.conversation : undefined
    const guard = conversation && (await guardLoops(conversation, trace, run, inputs))
    const questions = [
      ...(guard?.questions ?? []),
      ...unprovenClick(trace, run),
      ...questionsUpFront(graph, action.id, inputs),
    ]
    const approvedBy = await requireApproval(trace, run, action, inputs, questions)
    if (approvedBy) for (const { key } of questions) trace.approvals.set(key, approvedBy)

    pruneRunFiles(store.root)
    const start = (): Promise<Result> =>
      onWhatIsStaged(trace, run, () => launch(trace, run, inputs, approvedBy))
    result = await (guard ? guard.around(start) : start())
  } catch (error) {
    result = refuse(store.root, run, error, known.redactor ?? basicRedactor(), known.inputs)
  }
  return call.caller === 'agent' ? fitForAgent(store.root, result) : result
}

export function newRun({ id, caller, sessionId, signal, onEvent }: Call): Run {
  const parent = parentRunOf(process.env)
  const runId = newRunId()
  return {
    runId,
    actionId: idFromTyped(id),
    caller: inheritCaller(caller, parent),
    traceId: parent?.traceId ?? runId,
    sessionId: sessionId ?? parent?.sessionId ?? null,
    parentRunId: parent?.runId ?? null,
    step: null,
    depth: parent ? parent.depth + 1 : 0,
    locks: parent?.locks,
    startedAt: performance.now(),
    signal,
    emit: (event) => onEvent?.(event),
  }
}
