import { setTimeout as sleep } from 'node:timers/promises'
import type { Effect } from '../../define/action.js'
import { CANCELLED } from '../../define/failure.js'
import { stepsToKeep } from '../../state/journal.js'
import type { Outcome } from '../body/read-outcome.js'
import type { Flow } from '../workflow/run-step.js'
import type { Body } from './wrappers.js'

const FIRST_PAUSE_MS = 1000
const LONGEST_PAUSE_MS = 30_000
const JITTER = 0.2

export async function withRetries(flow: Flow, maxAttempts: number, body: Body): Promise<Outcome> {
  const { trace, run, output } = flow
  const { effect, steps } = trace.graph.inherit(trace.graph.get(run.actionId))
  for (let attempt = 1; ; attempt++) {
    const outcome = await body()
    if (attempt >= maxAttempts || !isWorthRetrying(outcome, effect)) return outcome
    const pause = pauseAfter(attempt)
    output.note(
      `attempt ${attempt} of ${maxAttempts} failed, the next is in ${(pause / 1000).toFixed(1)} s: ${outcome.error?.message}`,
    )
    await sleep(pause, undefined, { signal: run.signal }).catch(() => {})
    if (run.signal?.aborted) return { ...outcome, exitCode: null, error: CANCELLED }
    if (steps && !keepFinishedSteps(flow)) return outcome
  }
}

/** What may have changed something halfway is repeated only if it says that it may be. */
export function isWorthRetrying({ error, exitCode }: Outcome, effect: Effect): boolean {
  if (!error || error.retryable) return error !== null
  const commandFailed = error.code === 'FAILED' && Boolean(exitCode)
  return effect === 'read' && (commandFailed || error.code === 'TIMEOUT')
}

export function pauseAfter(attempt: number, random = Math.random()): number {
  const doubled = Math.min(FIRST_PAUSE_MS * 2 ** (attempt - 1), LONGEST_PAUSE_MS / (1 + JITTER))
  return Math.floor(doubled * (1 + JITTER * random))
}

/** False without a journal, when a second attempt would repeat the steps that succeeded. */
function keepFinishedSteps({ trace, run, inputs }: Flow): boolean {
  try {
    run.keptSteps = stepsToKeep(trace.store.root, run.runId, run.actionId, inputs)
    return true
  } catch {
    return false
  }
}
