import type { ScriptStore } from '../catalog/script-store.js'
import type { Result } from '../define/result.js'
import { basicRedactor, requireSecretsUpFront } from '../policy/grants.js'
import { parentRunOf } from '../policy/lineage.js'
import { requireSandbox } from '../policy/sandbox.js'
import { pruneRunFiles } from '../state/prune.js'
import { admit, trustedHost } from './admission/admit.js'
import { approveUpFront } from './admission/approve.js'
import { fitForAgent, plainForAgent } from './agent/agent-result.js'
import { guardLoops } from './agent/loop-guards.js'
import type { AdmittedCall, Call } from './model/call.js'
import type { Host } from './model/host.js'
import { identify, type Identity } from './model/identity.js'
import type { Run } from './model/run.js'
import { refuse } from './output/records.js'
import { runAction } from './run-action.js'
import { newShared } from './scope/scope.js'
import { outlivesCall } from './services/outlives-call.js'

/** The one way to run an action, for every caller. An expected failure is a Result, not a throw. */
export async function invoke(store: ScriptStore, call: Call, offered: Host = {}): Promise<Result> {
  const identity = identify(call)
  const host = trustedHost(offered, call, identity)
  // The whole graph is judged before any of it starts.
  const { admitted, refusal } = await admit(store, call, host, identity)
  const result = admitted
    ? await approveAndRun(admitted, call, host, { ...identity, actionId: admitted.action.id })
    : refuse(store.root, identity, refusal)
  if (call.caller !== 'agent') return result
  const redactor = (admitted ?? refusal).redactor ?? basicRedactor()
  return fitForAgent(store.root, plainForAgent(result, redactor, admitted?.action))
}

async function approveAndRun(
  admitted: AdmittedCall,
  call: Call,
  host: Host,
  identity: Identity,
): Promise<Result> {
  const { redactor, ...judged } = admitted
  const { root, config, graph, inputs } = judged
  const { signal, onEvent } = call
  try {
    const actions = graph.reach(admitted.action)
    requireSecretsUpFront(config, graph, admitted.action, admitted.grants)
    if (actions.some(({ sandbox }) => sandbox)) requireSandbox()
    if (actions.some(({ requires }) => requires)) {
      const { requireProgramsUpFront } = await import('./wrappers/requires/require-programs.js')
      await requireProgramsUpFront(admitted, { confine: host.confine, signal })
    }
    const runner = outlivesCall(admitted, call)
      ? (await import('./services/detach.js')).runDetached
      : runAction
    const guard = await guardLoops(admitted, call, host, identity)
    const asking = { host, caller: identity.caller, signal }
    const { approvals, approvedBy } = await approveUpFront(admitted, asking, guard.questions)

    pruneRunFiles(root)
    const approved = { ...judged, approvals }
    const scope = { call: approved, host, shared: newShared(approved) }
    const run: Run = {
      identity,
      action: graph.get(identity.actionId),
      inputs,
      approvedBy,
      inherited: { locks: parentRunOf(process.env)?.locks, ignoresData: host.showsOutput },
      keptSteps: admitted.keptSteps,
      signal,
      emit: (event) => onEvent?.(event),
    }
    return await guard.count(() => runner(scope, run))
  } catch (error) {
    return refuse(root, identity, { error, redactor, inputs })
  }
}
