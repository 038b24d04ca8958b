import type { Action, Catalog } from '../../catalog/action.js'
import { definitionFailure } from '../../catalog/diagnostics.js'
import { readGeneratedCatalog } from '../../catalog/generated-catalog.js'
import { loadAction, type LoadedAction } from '../../catalog/load-catalog.js'
import type { ScriptStore } from '../../catalog/script-store.js'
import { toolsetActions } from '../../catalog/toolsets.js'
import { Failure } from '../../define/failure.js'
import type { InputValues } from '../../define/inputs.js'
import { LIMITS } from '../../define/limits.js'
import { availableActions } from '../../policy/availability.js'
import { refusalOf, type GateQuery } from '../../policy/gate.js'
import type { Redactor } from '../../policy/redaction/redactor.js'
import { stepsToKeep } from '../../state/journal.js'
import { requirePin } from './require-pin.js'
import { findInSpec, requireFreshSpec, staleSpec } from './spec.js'
import type { Call } from '../model/call.js'
import { CallServices } from '../scope/call-services.js'
import type { Run, Trace } from '../model/run.js'
import { grantAll } from '../../policy/grants.js'
import { checkInputs } from './inputs.js'

/** What has been learnt of a call so far, for the record of its refusal. */
export interface Known {
  inputs?: unknown
  redactor?: Redactor
}

export interface Admitted {
  trace: Trace
  inputs: InputValues
}

/** Loads what a call would run, and judges the caller and the inputs. Nothing is asked or run. */
export async function admit(
  store: ScriptStore,
  call: Call,
  run: Run,
  known: Known,
): Promise<Admitted> {
  const { root } = store
  requireShallow(run)
  const query = {
    caller: run.caller,
    nested: run.depth > 0 && call.caller !== 'hook',
    hook: call.hook?.name,
    terminal: call.terminal,
  }
  const loaded =
    run.caller === 'agent' || call.server
      ? await loadThroughSpec(store, call, run, known)
      : await loadAction(store, call.id)
  if (loaded.errors.length > 0) throw await definitionFailure(root, loaded.errors)

  const actions = loaded.graph.reach(loaded.action)
  const granted = await grantAll(root, { config: loaded.config, actions })
  known.redactor = granted.redactor
  const available = new Set(await availableActions(root, actions))
  requireGate({
    ...query,
    actions,
    unavailable: actions.filter((each) => !available.has(each)).map(({ id }) => id),
  })

  const given = (await call.readInputs?.(loaded.action)) ?? { values: call.inputs }
  known.inputs = given.values
  const inputs = await checkInputs(root, loaded.action, given, (name, fault) =>
    call.onInputFault?.(name, granted.redactor.text(fault)),
  )
  if (call.resume !== undefined) {
    run.keptSteps = stepsToKeep(root, call.resume, loaded.action.id, inputs)
  }
  return {
    inputs,
    trace: {
      ...loaded,
      ...granted,
      store,
      call,
      inputs,
      approve: approverOf(call, run),
      approvals: new Map(),
      needs: new Map(),
      services: new CallServices(root, run.runId),
    },
  }
}

export function requireShallow({ depth, actionId }: Run): void {
  if (depth <= LIMITS.nestedCalls) return
  throw new Failure(
    'LIMIT_EXCEEDED',
    `${actionId} would be more than 16 calls deep. Look for a loop of calls.`,
  )
}

/** The spec comes first, so that no code is loaded for a tool that was never offered. */
async function loadThroughSpec(
  store: ScriptStore,
  call: Call,
  run: Run,
  known: Known,
): Promise<LoadedAction> {
  const spec: Catalog = readGeneratedCatalog(store.root)
  const offered: Action = findInSpec(spec, call.id, call.byToolName ? 'toolName' : 'id')
  run.actionId = offered.id
  const { pin, toolset } = call.server ?? {}
  const isOutside =
    run.caller === 'agent' &&
    toolset !== undefined &&
    !toolsetActions(spec, toolset).includes(offered)
  const refusal = isOutside
    ? `${offered.id} is not in the toolset "${toolset}". Use the tools that you were given.`
    : refusalOf({ caller: run.caller, actions: [offered] })
  if (refusal) {
    known.redactor = (await grantAll(store.root, { ...spec, actions: [offered] })).redactor
    throw new Failure('DENIED', refusal)
  }

  if (pin) await requirePin(store.root, pin, spec, offered, run, approverOf(call, run))
  const loaded = await loadAction(store, offered.id).catch((error: unknown) => {
    const isGone = error instanceof Failure && error.code === 'UNKNOWN_ACTION'
    throw isGone ? staleSpec(offered.source) : error
  })
  requireFreshSpec(store.root, spec, loaded)
  return loaded
}

/** `--yes` and a terminal's prompt are worth nothing to an ops that another caller's run started. */
function approverOf(call: Call, run: Run): Call['approve'] {
  return run.caller === call.caller ? call.approve : undefined
}

function requireGate(query: GateQuery): void {
  const refusal = refusalOf(query)
  if (refusal) throw new Failure('DENIED', refusal)
}
