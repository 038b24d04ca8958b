import type { Outcome } from '../body/read-outcome.js'
import type { Flow } from '../workflow/run-step.js'

export type Body = () => Promise<Outcome>

/**
 * `exclusive`, `cache` and `retry`, for an action or a workflow. The lock is outermost, so that a
 * run that has waited finds the result of the one that it waited for.
 */
export function aroundBody(flow: Flow, body: Body): Promise<Outcome> {
  const { exclusive, cache, retry } = flow.trace.graph.get(flow.run.actionId)
  const attempts: Body = retry
    ? async () => (await import('./retry.js')).withRetries(flow, retry.maxAttempts, body)
    : body
  const cached: Body = cache
    ? async () => (await import('./cache.js')).withCache(flow, cache, attempts)
    : attempts
  return exclusive ? import('./exclusive.js').then(({ alone }) => alone(flow, cached)) : cached()
}
