import { asksInRun } from '../../catalog/graph.js'
import { staysUp } from '../../catalog/stays-up.js'
import { hasStagedStep } from '../../catalog/step.js'
import { connectionOf } from '../body/connect.js'
import { isTopRun } from '../model/run.js'
import type { Body, Scope, Wrapper } from '../scope/scope.js'
import { mayHaveLeftWork } from '../staged/left-work.js'
import { withNeeds } from './needs.js'

interface Entry {
  appliesTo(scope: Scope): unknown
  /** Most calls need none of them, and so load none. */
  load(scope: Scope): Wrapper | Promise<Wrapper>
}

const HOOKS_THAT_JUDGE_THE_INDEX = ['pre-commit', 'pre-merge-commit']

/** All that goes around a body, outermost first. */
const WRAPPERS: readonly Entry[] = [
  {
    appliesTo: ({ call, run }) => isTopRun(run) && mayHaveLeftWork(call.root),
    load: async () => (await import('./staging.js')).withLeftWorkBack,
  },
  {
    // Not in a supervisor, which would keep a person's work hidden for as long as a service runs.
    appliesTo: (scope) => isTopRun(scope.run) && !scope.run.onReady && usesTheIndex(scope),
    load: async ({ call }) =>
      (await import('./staging.js'))[call.allFiles ? 'withAllFiles' : 'withStaging'],
  },
  {
    appliesTo: ({ shared, run }) => shared.staging && !run.action.steps,
    load: async () => (await import('./staging.js')).withUnstagedHidden,
  },
  {
    appliesTo: (scope) => isTopRun(scope.run) && !scope.shared.isFollowed && reachesAService(scope),
    load: async () => (await import('../services/dependents.js')).withServicesStoppedAfter,
  },
  {
    appliesTo: ({ call, run }) =>
      isTopRun(run) ? staysUp(call.graph, run.action.id) : run.action.service,
    load: async () => (await import('../services/keep-up.js')).withKeepingUp,
  },
  {
    appliesTo: reachesAService,
    load: async () => (await import('../services/dependents.js')).withLossOfServices,
  },
  { appliesTo: ({ run }) => run.action.needs, load: () => withNeeds },
  {
    appliesTo: ({ run }) => run.action.requires,
    load: async () => (await import('./requires/require-programs.js')).withPrograms,
  },
  {
    // Outside the cache, so that a run that has waited finds the result of the one it waited for.
    appliesTo: ({ run }) => run.action.exclusive,
    load: async () => (await import('./exclusive.js')).withLock,
  },
  {
    appliesTo: (scope) => scope.run.action.cache && !readsStdin(scope),
    load: async () => (await import('./cache/with-cache.js')).withCache,
  },
  {
    appliesTo: ({ run }) => run.action.retry,
    load: async () => (await import('./retry.js')).withRetries,
  },
  {
    appliesTo: ({ run }) => asksInRun(run.action),
    load: async () => (await import('./unasked.js')).withNoteIfUnasked,
  },
]

/** The body inside each wrapper that applies to it. */
export function wrapped(body: Body): Body {
  return WRAPPERS.reduceRight<Body>(
    (next, entry) => async (scope) =>
      entry.appliesTo(scope) ? (await entry.load(scope))(scope, next) : next(scope),
    body,
  )
}

/** What is piped or redirected into a run is no part of the cache's key. */
function readsStdin(scope: Scope): boolean {
  return connectionOf(scope).stdin === 'shared' && scope.host.streams?.stdin !== 'socket'
}

function reachesAService({ call }: Scope): boolean {
  return call.graph.actions.some(({ service }) => service)
}

function usesTheIndex({ call }: Scope): boolean {
  return (
    HOOKS_THAT_JUDGE_THE_INDEX.includes(call.hook?.name ?? '') ||
    call.graph.reach(call.action).some(hasStagedStep)
  )
}
