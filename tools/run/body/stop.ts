import { CANCELLED } from '../../define/failure.js'
import type { ResultError } from '../../define/result.js'
import type { Tree } from '../../process/tree.js'

/** Abort a call's signal with this as the reason to pass a terminal's signal on. */
export class Interrupt {
  /** By shape, since each bundle has a copy of this class. */
  static [Symbol.hasInstance](value: unknown): boolean {
    return typeof value === 'object' && value !== null && 'signal' in value && 'force' in value
  }

  constructor(
    readonly signal: NodeJS.Signals,
    /** Aborts when the person insists, which ends the grace period. */
    readonly force?: AbortSignal,
  ) {}
}

export function timedOut(id: string, ms: number): ResultError {
  const message = `${id} was stopped after its timeout of ${ms} ms. Give it less to do, or raise "timeout".`
  return { code: 'TIMEOUT', message, retryable: false }
}

export interface StopWatch {
  /** Stops watching, and says why the tree was stopped, if it was. */
  end(): ResultError | undefined
}

/** Stops a tree when its time is up or its call is cancelled. `finished` aborts then, or at the end. */
export function stopWhenDue(
  tree: Tree,
  id: string,
  timeoutMs: number,
  signal: AbortSignal | undefined,
  finished: AbortController,
): StopWatch {
  let reason: ResultError | undefined
  const stop = (why: ResultError, interrupt?: Interrupt): void => {
    reason ??= why
    finished.abort(interrupt)
    void tree.stop(interrupt?.signal, interrupt?.force)
  }
  const cancel = (): void =>
    stop(CANCELLED, signal?.reason instanceof Interrupt ? signal.reason : undefined)
  const timer =
    timeoutMs > 0 ? setTimeout(() => stop(timedOut(id, timeoutMs)), timeoutMs) : undefined
  if (signal?.aborted) cancel()
  signal?.addEventListener('abort', cancel)
  return {
    end() {
      clearTimeout(timer)
      finished.abort()
      signal?.removeEventListener('abort', cancel)
      return reason
    },
  }
}
