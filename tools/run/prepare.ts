// All that can refuse a call before a person is asked.
import type { ScriptStore } from '../catalog/script-store.js'
import type { Result } from '../define/result.js'
import { requireSecretsUpFront } from '../policy/grants.js'
import { requireSandbox } from '../policy/sandbox.js'
import { admit, trustedHost } from './admission/admit.js'
import type { ToApprove } from './admission/approve.js'
import { gateShell } from './admission/gate-shell.js'
import { questionsUpFront, unprovenClick } from './admission/questions.js'
import { fitForAgent, fitOnceForAgent, plainForAgent } from './agent/agent-result.js'
import { guardLoops, type LoopGuard } from './agent/loop-guards.js'
import type { Call } from './model/call.js'
import type { Host } from './model/host.js'
import { identify } from './model/identity.js'
import { audienceOf, refuseAndNotify } from './output/notify/notify.js'
import { asRequest, checkForRequest, unloadedAsRequest } from './requests/requests.js'
import { runAction } from './run-action.js'
import { outlivesCall } from './services/outlives-call.js'

/** A call that lacks only its approval. */
export interface Prepared extends ToApprove {
  readonly guard: LoopGuard
  readonly runner: typeof runAction
}

type Preparation =
  { prepared: Prepared; refusal?: undefined } | { prepared?: undefined; refusal: Result }

/** The `earlier` calls run before it, and may still write its envFile or install its programs. */
export async function prepare(
  store: ScriptStore,
  asked: Call,
  offered: Host,
  earlier: readonly Prepared[],
): Promise<Preparation> {
  const call = await gateShell(store, asked, offered)
  const asTyped = identify(call)
  const host = trustedHost(offered, asked, asTyped)
  // The whole graph is judged before any of it starts.
  const { admitted, refusal } = await admit(store, call, host, asTyped)
  if (refusal) {
    const { earlyAudience } = await import('./output/notify/early-audience.js')
    const result =
      (await unloadedAsRequest(store.root, { call, host, identity: asTyped }, refusal.error)) ??
      (await refuseAndNotify(await earlyAudience(store, call, host), asTyped, refusal))
    if (call.caller !== 'agent') return { refusal: result }
    return { refusal: fitForAgent(store.root, plainForAgent(result, refusal.redactor, undefined)) }
  }

  const { graph, action, environment } = admitted
  const identity = { ...asTyped, actionId: action.id, environment }
  const known = { admitted, call, host, identity }
  try {
    if (call.restart) {
      const { prepareRestart } = await import('./services/restart.js')
      const guard = await guardLoops(admitted, call, host, identity)
      return { prepared: { ...known, guard, ...prepareRestart(admitted, identity, call.restart) } }
    }
    const requested = await checkForRequest(known)
    if (requested.answer) return { refusal: shownToCaller(known, requested.answer) }
    await requireSecretsUpFront(admitted, earlier.length === 0)
    const actions = graph.reach(action)
    if (actions.some(({ sandbox }) => sandbox)) requireSandbox(host.confine)
    if (actions.some(({ requires }) => requires)) {
      const { requireProgramsUpFront } = await import('./wrappers/requires/require-programs.js')
      const ranBefore = earlier.flatMap((each) => each.admitted.graph.actions)
      await requireProgramsUpFront(
        { ...admitted, ranBefore },
        { confine: host.confine, signal: call.signal },
      )
    }
    const runner = outlivesCall(admitted, call)
      ? (await import('./services/detach.js')).runDetached
      : runAction
    const guard = await guardLoops(admitted, call, host, identity)
    const questions = [
      ...guard.questions,
      ...(host.server ? unprovenClick(admitted, identity.caller) : []),
      ...questionsUpFront(admitted),
    ]
    return { prepared: { ...known, host: requested.host, runner, guard, questions } }
  } catch (error) {
    return { refusal: shownToCaller(known, await refused(known, error)) }
  }
}

type Known = Pick<Prepared, 'admitted' | 'call' | 'host' | 'identity'>

/** Records that an admitted call did not start. An agent's may become a request. */
export async function refused(known: Known, error: unknown): Promise<Result> {
  const { admitted, call, identity } = known
  const { redactor, inputs } = admitted
  return (
    (await asRequest(known, error)) ??
    refuseAndNotify(audienceOf(admitted, call.onEvent), identity, { error, redactor, inputs })
  )
}

export function shownToCaller({ admitted, call }: Known, result: Result): Result {
  const { root, redactor, action } = admitted
  if (call.caller !== 'agent') return result
  const plain = plainForAgent(result, redactor, action)
  return call.showsOutputOnce ? fitOnceForAgent(root, plain, action) : fitForAgent(root, plain)
}
