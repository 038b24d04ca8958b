import { isDeepStrictEqual } from 'node:util'
import { recordOf, type Json } from '../base/json.js'
import type { Action } from '../catalog/action.js'
import type { Graph } from '../catalog/graph.js'
import { scriptIdOf } from '../catalog/inline-steps.js'
import { howToGet } from '../catalog/known-programs.js'
import { loadActionToShow } from '../catalog/load-action.js'
import type { ScriptStore } from '../catalog/script-store.js'
import { inRunOrder } from '../catalog/step.js'
import type { Effect } from '../define/action.js'
import type { Caller } from '../define/caller.js'
import { Failure } from '../define/failure.js'
import { describeSource } from '../generate/environment-facts.js'
import { foreseeRuns } from '../policy/foreseen-runs.js'
import { grantIn } from '../policy/grants.js'
import { sourceOf } from '../policy/secret-sources.js'
import { admit } from '../run/admission/admit.js'
import { gateShell } from '../run/admission/gate-shell.js'
import { questionsUpFront } from '../run/admission/questions.js'
import type { AdmittedCall, Call } from '../run/model/call.js'
import type { Host } from '../run/model/host.js'
import { identify } from '../run/model/identity.js'
import type { ProgramCheck } from '../run/wrappers/requires/look-up.js'
import type { PlannedCache } from './plan-cache.js'

export interface PlannedRun {
  action: Action
  /** False where a script decides whether it runs. */
  certain: boolean
  missingSecrets: string[]
  /** By name: the command that would print a secret. */
  secretSources?: Record<string, string>
  /** For an action with `cache`, unless a script chooses its inputs. */
  cache?: PlannedCache
  /** For an action with `requires`. */
  programs?: ProgramCheck[]
}

export interface Plan {
  actionId: string
  caller: Caller
  effect: Effect
  inputs: Json
  environment?: string
  /** In the order in which they start. */
  runs: PlannedRun[]
  questions: string[]
  /** The steps that `--resume` would not run again. */
  keptSteps: string[]
}

/** What a call would run and ask. Runs nothing and records nothing; throws what would refuse it. */
export async function plan(
  store: ScriptStore,
  asked: Call,
  host: Host = {},
  before: readonly Plan[] = [],
): Promise<Plan> {
  const call = await gateShell(store, asked, host)
  const identity = identify(call)
  const { admitted, refusal } = await admit(store, call, host, identity)
  if (refusal) {
    const { error, redactor } = refusal
    throw error instanceof Failure ? new Failure(error.code, redactor.text(error.message)) : error
  }
  const { graph, action, environment, inputs, redactor, keptSteps } = admitted
  await loadActionToShow(store, action.id)
  const ran = new Set(before.flatMap(ranWithDefaults))
  const certain = inOrder(graph, action.id, new Set(), ran)
  const certainAlone = inOrder(graph, action.id, new Set(), new Set())
  const possible = graph.reach(action).filter((each) => !certainAlone.has(each))
  const usesCache = graph.reach(action).some(({ cache }) => cache)
  const caches = usesCache ? await (await import('./plan-cache.js')).planCache(admitted) : undefined
  const programs = await programsFor(admitted, before)
  const programsOf = ({ id }: Action): ProgramCheck[] =>
    programs
      .filter(({ actionId }) => actionId === id)
      .map((check) => ({
        ...check,
        hint: howToGet(check),
        fault: check.fault && redactor.text(check.fault),
      }))
  const secrets = await secretsOf(admitted)
  const planned = (each: Action): PlannedRun => ({
    action: each,
    certain: certain.has(each),
    missingSecrets: [],
    ...secrets.get(scriptIdOf(each.id)),
    cache: caches?.get(each.id),
    programs: each.requires && programsOf(each),
  })
  return {
    actionId: action.id,
    caller: identity.caller,
    effect: action.effect,
    inputs: redactor.json(inputs),
    environment,
    runs: [...new Set([...certain, ...possible])].map(planned),
    keptSteps: [...(keptSteps?.keys() ?? [])].filter((name) =>
      Object.hasOwn(action.steps ?? {}, name),
    ),
    questions: questionsUpFront(admitted).map(({ text }) => redactor.text(text)),
  }
}

/** A plan for each call. What an earlier one runs is left out of the `needs` of a later one. */
export async function planInOrder(store: ScriptStore, calls: Call[], host: Host): Promise<Plan[]> {
  const plans: Plan[] = []
  for (const call of calls) plans.push(await plan(store, call, host, plans))
  return plans
}

function ranWithDefaults({ actionId, runs, inputs }: Plan): string[] {
  const needs = runs.flatMap(({ action, certain }) => (certain ? (action.needs ?? []) : []))
  const args = runs.find(({ action }) => action.id === actionId)?.action.args ?? []
  const given = recordOf(inputs)
  const isDefault = args.every((arg) => isDeepStrictEqual(given[arg.name] ?? null, arg.default))
  return isDefault ? [...needs, actionId] : needs
}

function inOrder(
  graph: Graph,
  id: string,
  done: Set<Action>,
  ran: ReadonlySet<string>,
): Set<Action> {
  const action = graph.get(id)
  if (done.has(action)) return done
  for (const need of action.needs ?? []) if (!ran.has(need)) inOrder(graph, need, done, ran)
  done.add(action)
  for (const [, step] of inRunOrder(action.steps ?? {})) {
    if (step.if === undefined && !step.staged) inOrder(graph, step.uses, done, ran)
  }
  return done
}

/** By action id, over every environment that it is known to run in. */
async function secretsOf(
  call: AdmittedCall,
): Promise<Map<string, Pick<PlannedRun, 'missingSecrets' | 'secretSources'>>> {
  const { config, graph, action: called, inputs } = call
  const found = new Map<string, Pick<PlannedRun, 'missingSecrets' | 'secretSources'>>()
  for (const { action, environment } of foreseeRuns(graph, called.id, inputs)) {
    const { missing, toFetch } = await grantIn(call, action, environment)
    const where = environment === call.environment ? '' : ` in ${environment}`
    const { missingSecrets = [], secretSources } = found.get(action.id) ?? {}
    const sources = toFetch.map(
      (name) => [name + where, describeSource(sourceOf(config, environment, name))] as const,
    )
    found.set(action.id, {
      missingSecrets: [...new Set([...missingSecrets, ...missing.map((name) => name + where)])],
      secretSources:
        sources.length > 0 ? { ...secretSources, ...Object.fromEntries(sources) } : secretSources,
    })
  }
  return found
}

async function programsFor(call: AdmittedCall, before: readonly Plan[]): Promise<ProgramCheck[]> {
  if (!call.graph.reach(call.action).some(({ requires }) => requires)) return []
  const { surveyPrograms } = await import('../run/wrappers/requires/require-programs.js')
  const ranBefore = before.flatMap(({ runs }) => runs.map(({ action }) => action))
  return surveyPrograms({ ...call, ranBefore })
}
