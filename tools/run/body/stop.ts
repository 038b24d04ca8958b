import { CANCELLED } from '../../define/failure.js'
import type { ResultError } from '../../define/result.js'
import type { Tree } from '../../process/tree.js'
import { Interrupt } from '../model/interrupt.js'
import { timedOut } from '../model/outcome.js'
import type { ProcessPlan } from './process-plan.js'

export interface StopWatch {
  /** Stops watching, and says why the tree was stopped, if it was. */
  end(): ResultError | undefined
}

/** Stops a tree when its time is up or its call is cancelled. `finished` aborts then, or at the end. */
export function stopWhenDue(
  tree: Tree,
  { action: { id }, timeoutMs, clock, signal }: ProcessPlan,
  finished?: AbortController,
): StopWatch {
  let reason: ResultError | undefined
  const stop = (why: ResultError, interrupt?: Interrupt): void => {
    reason ??= why
    finished?.abort(interrupt)
    void tree.stop(interrupt?.signal, interrupt?.force)
  }
  const cancel = (): void =>
    stop(CANCELLED, signal?.reason instanceof Interrupt ? signal.reason : undefined)
  const stopClock =
    timeoutMs > 0 ? clock.after(timeoutMs, () => stop(timedOut(id, timeoutMs))) : undefined
  if (signal?.aborted) cancel()
  signal?.addEventListener('abort', cancel)
  return {
    end() {
      stopClock?.()
      finished?.abort()
      signal?.removeEventListener('abort', cancel)
      return reason
    },
  }
}
