import type { Action } from '../../../catalog/action.js'
import { linksOf, type Graph } from '../../../catalog/graph.js'
import { describeRequirement } from '../../../catalog/requirements.js'
import { cancelled, Failure } from '../../../define/failure.js'
import type { AdmittedCall } from '../../model/call.js'
import type { Wrapper } from '../../scope/scope.js'
import { fixFor, lookUp, type Machine, type ProgramCheck } from './look-up.js'

type Subject = Pick<AdmittedCall, 'root' | 'config' | 'graph' | 'action' | 'grants'> & {
  /** All that is reached by the calls that run before this one. */
  ranBefore?: readonly Action[]
}
type Limits = Pick<Machine, 'confine' | 'signal'>

/** Each call loads a graph of its own, so a server never answers from an earlier call. */
const versionsByGraph = new WeakMap<Graph, Machine['versions']>()

/** The `requires` of all that a call reaches, as this machine meets them now. */
export async function surveyPrograms(call: Subject, limits: Limits = {}): Promise<ProgramCheck[]> {
  const { graph, action: called, grants } = call
  const machine = machineOf(call, limits)
  const checksOf = async (action: Action): Promise<ProgramCheck[]> => {
    const checks = await lookUp(machine, action, grants.get(action.id)!)
    if (!checks.some(({ fault }) => fault)) return checks
    const { findInstaller } = await import('./installers.js')
    return checks.map((check) =>
      check.fault
        ? { ...check, installer: findInstaller(machine, call, action, check.command) }
        : check,
    )
  }
  const actions = withInheritedEnv(graph, called).filter(({ requires }) => requires)
  return (await Promise.all(actions.map(checksOf))).flat()
}

/** Before a call starts. A program that the call itself may install is left to `withPrograms`. */
export async function requireProgramsUpFront(call: Subject, limits: Limits): Promise<void> {
  const checks = await surveyPrograms(call, limits)
  refuseFaults(
    checks.filter(({ installer }) => !installer),
    limits,
  )
}

/** Looks again when an action is due, since what ran before it may have changed its programs. */
export const withPrograms: Wrapper = async (scope, next) => {
  const { call, host, shared, run } = scope
  const limits = { confine: host.confine, signal: run.signal }
  const action = { ...run.action, env: { ...run.inherited.env, ...run.action.env } }
  const grant = await shared.secrets.grantNow(run.action, run.identity.environment)
  refuseFaults(await lookUp(machineOf(call, limits), action, grant), limits)
  return next(scope)
}

function machineOf({ root, config, graph }: Subject, limits: Limits): Machine {
  const versions = versionsByGraph.get(graph) ?? new Map<string, never>()
  versionsByGraph.set(graph, versions)
  return { root, config, versions, ...limits }
}

/** All that `called` reaches. A step has its workflow's `env`, and so may have another PATH. */
function withInheritedEnv(graph: Graph, called: Action): Action[] {
  const found = new Map<string, Action>()
  const visit = (id: string, inherited: Action['env']): void => {
    const action = graph.get(id)
    const env = { ...inherited, ...action.env }
    const key = JSON.stringify([id, env])
    if (found.has(key)) return
    found.set(key, { ...action, env })
    for (const { kind, to } of linksOf(action)) visit(to, kind === 'uses' ? env : {})
  }
  visit(called.id, {})
  return [...found.values()]
}

function refuseFaults(checks: ProgramCheck[], { signal }: Limits): void {
  if (signal?.aborted) throw cancelled()
  const usersByFault = new Map<string, Set<string>>()
  for (const check of checks.filter(({ fault }) => fault)) {
    const text = `${describeRequirement(check)}. ${check.fault}\n  ${fixFor(check)}`
    usersByFault.set(text, (usersByFault.get(text) ?? new Set<string>()).add(check.actionId))
  }
  const lines = [...usersByFault].map(
    ([text, ids]) => `${[...ids].join(', ')} ${ids.size > 1 ? 'require' : 'requires'} ${text}`,
  )
  if (lines.length > 0) throw new Failure('UNAVAILABLE', lines.join('\n'))
}
