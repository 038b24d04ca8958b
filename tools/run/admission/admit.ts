import type { Action } from '../../catalog/action.js'
import { definitionFailure } from '../../catalog/diagnostics.js'
import { environmentIn } from '../../catalog/environments.js'
import { loadAction, type LoadedAction } from '../../catalog/load-action.js'
import { sourceHash, type ScriptStore } from '../../catalog/script-store.js'
import { Failure } from '../../define/failure.js'
import { LIMITS } from '../../define/limits.js'
import { availableActions } from '../../policy/availability.js'
import { refusalOf } from '../../policy/gate.js'
import { grantAll, redactorFor } from '../../policy/grants.js'
import type { Redactor } from '../../policy/redaction/redactor.js'
import { agentShellMarker } from '../../process/agent-shell.js'
import { stepsToKeep } from '../../state/journal.js'
import type { AdmittedCall, AdmittedCode, Call } from '../model/call.js'
import type { Host } from '../model/host.js'
import type { Identity } from '../model/identity.js'
import type { Refusal } from '../output/records.js'
import { requireEnvironments, withinParentRun } from './environment.js'
import { holdCode } from './held-code.js'
import { checkInputs } from './inputs.js'
import { requirePin } from './require-pin.js'
import { findOffer, loadOffer, refusalOfOffer } from './spec.js'

export type Admission =
  | { admitted: AdmittedCall; refusal?: undefined }
  | { admitted?: undefined; refusal: Refusal & { redactor: Redactor } }

/** Loads what a call would run, and judges the caller and the inputs. Nothing is run. */
export async function admit(
  store: ScriptStore,
  call: Call,
  host: Host,
  identity: Identity,
): Promise<Admission> {
  const { root } = store
  // The later a call is refused, the more its record can say.
  let learnt: Omit<Refusal, 'error'> = { inputs: call.inputs }
  try {
    requireShallow(identity)
    // The spec comes first, so that no code is loaded for a tool that was never offered.
    const offer = identity.caller === 'agent' || host.server ? findOffer(root, call) : undefined
    let changeApprovedBy: string | undefined
    if (offer) {
      learnt = { ...learnt, actionId: offer.action.id }
      const reason = refusalOfOffer(offer, identity.caller, host.server?.toolset)
      if (reason) throw new Failure('DENIED', reason)
      changeApprovedBy = await requirePin(root, offer, host, call.signal)
    }
    const loaded = await (offer
      ? loadOffer(store, offer)
      : loadAction(store, call.id, { orCommand: call.orCommand }))
    if (loaded.errors.length > 0) throw await definitionFailure(root, loaded.errors)

    const { config, action, graph } = loaded
    const actions = graph.reach(action)
    const declared = store.declaredSecrets(loaded.ownFiles)
    let granted = await grantAll(root, { config, actions }, declared)
    const { redactor } = granted
    learnt = { ...learnt, actionId: action.id, redactor }
    call.onMasks?.(redactor)
    await requireGate(root, actions, call, host, identity)

    const read = (await call.readInputs?.(action)) ?? { values: call.inputs }
    learnt = { ...learnt, inputs: read.values }
    const given = withinParentRun(identity, config, action, read)
    const byPerson = isPersonsCall(identity, host)
    const byModel = identity.caller === 'agent'
    // A service that restarts has its inputs, in the process that holds it.
    const inputs = call.restart
      ? {}
      : await checkInputs(root, action, { ...given, byModel, byPerson }, (name, fault) =>
          call.onInputFault?.(name, redactor.text(fault)),
        )
    const environment = call.restart ? undefined : environmentIn(action, inputs)
    learnt = { ...learnt, environment }
    if (!call.restart) requireEnvironments(identity, graph, action, inputs)
    if (environment !== undefined) {
      granted = await grantAll(root, { config, actions }, declared, environment)
    }
    const { hook, resume } = call
    const keptSteps = resume === undefined ? resume : stepsToKeep(root, resume, action.id, inputs)
    const code = codeOf(store, loaded)
    const held = await holdCode({ root, config, action, graph, code }, call, host)
    return {
      admitted: {
        root,
        config,
        action,
        graph,
        code,
        held,
        inputs,
        hook,
        force: given.force,
        allFiles: given.allFiles,
        byPerson,
        changeApprovedBy,
        keptSteps,
        ...granted,
      },
    }
  } catch (error) {
    const redactor = learnt.redactor ?? (await redactorFor(store))
    // Masked before it is changed into an id, in case a secret was given as one.
    const masked = redactor.text(call.id)
    const actionId = masked === call.id ? identity.actionId : masked
    return { refusal: { actionId, ...learnt, redactor, error } }
  }
}

/** In an agent's shell, or in another caller's run, a `--yes` or a typed answer is not a person's. */
export function trustedHost(host: Host, call: Call, { caller }: Identity): Host {
  // A host of agents has its own way to a person, wherever it was started.
  const hasOwnWay = call.caller === 'agent' || host.server !== undefined
  const isPersons = caller === call.caller && (hasOwnWay || !agentShellMarker(process.env))
  return isPersons ? host : { ...host, approve: undefined }
}

/** An agent can make a commit, and can forge a click in its host's panel. */
function isPersonsCall({ caller }: Identity, { server }: Host): boolean {
  return (caller === 'cli' || caller === 'panel') && !server && !agentShellMarker(process.env)
}

export function requireShallow({ depth, actionId }: Identity): void {
  if (depth <= LIMITS.nestedCalls) return
  throw new Failure(
    'LIMIT_EXCEEDED',
    `${actionId} would be more than 16 calls deep. Look for a loop of calls.`,
  )
}

export async function requireGate(
  root: string,
  actions: Action[],
  call: Call,
  { terminal }: Host,
  { caller, depth }: Identity,
): Promise<void> {
  const available = new Set(await availableActions(root, actions))
  const reason = refusalOf({
    caller,
    actions,
    terminal,
    nested: depth > 0 && call.caller !== 'hook',
    hook: call.hook?.name,
    unavailable: actions.filter((each) => !available.has(each)).map(({ id }) => id),
  })
  if (reason) throw new Failure('DENIED', reason)
}

function codeOf(store: ScriptStore, { scripts }: LoadedAction): AdmittedCode {
  return {
    hashOf: (id) => sourceHash(scripts.get(id)!),
    snapshotOf: (id) => store.snapshotOf(scripts.get(id)!),
  }
}
