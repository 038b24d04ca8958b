const SHORTEST_GAP_MS = 100
const LONGEST_WAIT_MS = 20_000

/** Tells waiting pages that something has changed, at most ten times a second. */
export class Revisions {
  // Starts from the clock, so that a page left open across a restart sees every revision as new.
  current = Date.now()
  private readonly waiting = new Set<() => void>()
  private publishedAt = -Infinity
  private timer: NodeJS.Timeout | undefined

  get isAwaited(): boolean {
    return this.waiting.size > 0
  }

  /** Gives the revision that will announce this change. */
  readonly touch = (): number => {
    this.timer ??= setTimeout(
      () => this.publish(),
      Math.max(0, this.publishedAt + SHORTEST_GAP_MS - performance.now()),
    )
    return this.current + 1
  }

  /** Resolves once `seen` is out of date, after a while in any case, or when `gone` aborts. */
  async after(seen: number, gone: AbortSignal): Promise<void> {
    if (seen !== this.current || gone.aborted) return
    await new Promise<void>((resolve) => {
      const wake = (): void => {
        clearTimeout(timer)
        gone.removeEventListener('abort', wake)
        this.waiting.delete(wake)
        resolve()
      }
      const timer = setTimeout(wake, LONGEST_WAIT_MS).unref()
      gone.addEventListener('abort', wake)
      this.waiting.add(wake)
    })
  }

  publish(): void {
    clearTimeout(this.timer)
    this.timer = undefined
    this.publishedAt = performance.now()
    this.current++
    for (const wake of this.waiting) wake()
  }
}
