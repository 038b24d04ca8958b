/** Milliseconds since this process started. `performance.now()` would load nine modules of Node. */
export function uptimeMs(): number {
  return process.uptime() * 1000
}

// A process cannot see that it was stopped, as a nested ops is by Ctrl-Z. So while a timeout is
// pending the clock is read at each tick, and a long gap between two readings counts as a short one.
const TICK_MS = 100
const LONGEST_GAP_MS = 300

let readAt = 0
let countedMs = 0
let pendingTimeouts = 0

/** Milliseconds for which the clock of timeouts has run. It stands still while ops is suspended. */
export function runningMs(): number {
  const gap = uptimeMs() - readAt
  readAt += gap
  countedMs += pendingTimeouts > 0 ? Math.min(gap, LONGEST_GAP_MS) : gap
  return countedMs
}

/** Like `setTimeout`, but only for the time that the clock runs. It returns what cancels it. */
export function afterRunning(ms: number, then: () => void, now = runningMs): () => void {
  const due = now() + ms
  let timer: NodeJS.Timeout | undefined
  const cancel = (): void => {
    if (!timer) return
    runningMs()
    clearTimeout(timer)
    timer = undefined
    pendingTimeouts--
  }
  const tick = (): void => {
    const left = due - now()
    if (left > 0) return void (timer = setTimeout(tick, Math.min(Math.ceil(left), TICK_MS)))
    cancel()
    then()
  }
  pendingTimeouts++
  timer = setTimeout(tick, Math.min(ms, TICK_MS))
  return cancel
}
