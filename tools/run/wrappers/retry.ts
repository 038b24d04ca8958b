import { setTimeout as sleep } from 'node:timers/promises'
import type { Effect } from '../../define/action.js'
import { CANCELLED } from '../../define/failure.js'
import type { Outcome } from '../model/outcome.js'
import { withRun, type Wrapper } from '../scope/scope.js'

const FIRST_PAUSE_MS = 1000
const LONGEST_PAUSE_MS = 30_000
const JITTER = 0.2

export const withRetries: Wrapper = async (first, next) => {
  const { call, run, output } = first
  const { effect, retry } = call.graph.inherit(run.action)
  const { maxAttempts } = retry!
  let scope = first
  for (let attempt = 1; ; attempt++) {
    const outcome = await next(scope)
    if (attempt >= maxAttempts || !isWorthRetrying(outcome, effect)) return outcome
    const pause = pauseAfter(attempt)
    output.note(
      `attempt ${attempt} of ${maxAttempts} failed, the next is in ${(pause / 1000).toFixed(1)} s: ${outcome.error?.message}`,
    )
    await sleep(pause, undefined, { signal: run.signal }).catch(() => {})
    if (run.signal?.aborted) return { ...outcome, exitCode: null, error: CANCELLED }
    scope = withRun(scope, { keptSteps: outcome.finishedSteps })
  }
}

/** An action that writes may have stopped halfway, so only its own `retryable` error repeats it. */
export function isWorthRetrying({ error, exitCode }: Outcome, effect: Effect): boolean {
  if (!error || error.retryable) return error !== null
  const commandFailed = error.code === 'FAILED' && Boolean(exitCode)
  return effect === 'read' && (commandFailed || error.code === 'TIMEOUT')
}

export function pauseAfter(attempt: number, random = Math.random()): number {
  const doubled = Math.min(FIRST_PAUSE_MS * 2 ** (attempt - 1), LONGEST_PAUSE_MS / (1 + JITTER))
  return Math.floor(doubled * (1 + JITTER * random))
}
