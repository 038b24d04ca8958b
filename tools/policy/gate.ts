import { gitHooksOf, type Action } from '../catalog/action.js'
import { alwaysChooses, environmentInput, environmentsFor } from '../catalog/environments.js'
import { githubTriggersOf } from '../catalog/github-triggers.js'
import type { Caller } from '../define/caller.js'
import type { GitHook } from '../define/git-hook.js'
import type { ForeseenRun } from './foreseen-runs.js'

export interface GateQuery {
  caller: Caller
  /** The action that is called, then all that it reaches. */
  actions: readonly Action[]
  /** Started by another run. Like a step, it then needs no trigger or panel entry of its own. */
  nested?: boolean
  /** The git hook that is running. Without one, a trigger for any hook will do. */
  hook?: GitHook
  /** Whether a person's terminal is there to hand over. */
  terminal?: boolean
  /** The ids whose `when` does not hold. */
  unavailable?: readonly string[]
}

const NAMES: Record<Caller, string> = {
  cli: 'a terminal',
  hook: 'a git hook',
  ci: 'GitHub Actions',
  panel: 'the panel',
  agent: 'an agent',
}

/** Why the caller may not run this, or undefined if it may. It judges the whole graph. */
export function refusalOf(query: GateQuery): string | undefined {
  const [called, ...reached] = query.actions
  if (!called) return undefined
  if (called.internal) {
    return `${called.id} is internal: only a step, "needs" or "calls" can start it. Run an action that uses it.`
  }
  const own = (query.nested ? undefined : notOffered(called, query)) ?? notAllowed(called, query)
  if (own) return `${called.id} ${own}`
  for (const action of reached) {
    const reason = notAllowed(action, query)
    if (reason) return `${called.id} reaches ${action.id}, which ${reason}`
  }
  return undefined
}

/** Why a run may not be in this environment, or undefined if it may. */
export function refusalOfEnvironment(
  caller: Caller,
  { action, inherited, environment }: Pick<ForeseenRun, 'action' | 'inherited' | 'environment'>,
): string | undefined {
  const { id, environments } = action
  if (environment === undefined) return undefined
  if (inherited !== undefined && inherited !== environment) {
    return `${id} may not name the environment ${environment}, since the run that starts it is in ${inherited}. Leave its "${environmentInput(action)?.name}" out.`
  }
  if (!environments) return undefined
  if (!Object.hasOwn(environments, environment)) {
    return `${id} does not run in the environment ${environment}, only in: ${Object.keys(environments).join(', ')}.`
  }
  const { callers } = environments[environment]!
  if (!callers || callers.includes(caller)) return undefined
  return `${id} may not be run in the environment ${environment} from ${NAMES[caller]}, only from: ${describeCallers(callers)}.`
}

export function describeCallers(callers: readonly Caller[]): string {
  return callers.map((caller) => NAMES[caller]).join(', ') || 'nowhere'
}

/** Holds for the action that is called. */
function notOffered(action: Action, { caller, hook }: GateQuery): string | undefined {
  switch (caller) {
    case 'cli':
    case 'agent':
      return undefined
    case 'panel':
      return action.panelEntry ? undefined : 'is not a panel entry. Run it from a terminal.'
    case 'hook':
      return gitHooksOf(action).some((name) => name === (hook ?? name))
        ? undefined
        : 'has no trigger for this git hook.'
    case 'ci':
      return githubTriggersOf(action).length > 0
        ? undefined
        : `has no GitHub trigger. Give it one under "on" in ${action.source}.`
  }
}

/** Holds for every action of the graph. */
function notAllowed(action: Action, query: GateQuery): string | undefined {
  const { caller, terminal, unavailable } = query
  if (caller === 'agent' && !action.agentTool) {
    return 'is not an agent tool. Ask a person to run it.'
  }
  if (action.callers && !action.callers.includes(caller)) {
    return `may not be run from ${NAMES[caller]}, only from: ${describeCallers(action.callers)}.`
  }
  if (alwaysChooses(action) && environmentsFor(action, caller).length === 0) {
    return `has no environment that may be chosen from ${NAMES[caller]}.`
  }
  if (action.interactive && !((caller === 'cli' || caller === 'hook') && terminal)) {
    return 'is interactive. Run it from a terminal, with stdin and stdout not redirected.'
  }
  if (unavailable?.includes(action.id)) {
    return `runs only where a file matches ${action.when?.files.join(' or ')}, and none does.`
  }
  return undefined
}
