/** Milliseconds since this process started. `performance.now()` would load nine modules of Node. */
export function uptimeMs(): number {
  return process.uptime() * 1000
}

let uncountedMs = 0

/** Runs work that blocks this process, such as its suspension, without it counting for a timeout. */
export function withClockStopped(work: () => void): void {
  const start = uptimeMs()
  try {
    work()
  } finally {
    uncountedMs += uptimeMs() - start
  }
}

/** Milliseconds for which the clock of timeouts has run. */
export function runningMs(): number {
  return uptimeMs() - uncountedMs
}

/** Like `setTimeout`, but only for the time that the clock runs. It returns what cancels it. */
export function afterRunning(ms: number, then: () => void): () => void {
  const due = runningMs() + ms
  const check = (): void => {
    if (runningMs() >= due) then()
    else timer = setTimeout(check, Math.ceil(due - runningMs()))
  }
  let timer = setTimeout(check, ms)
  return () => clearTimeout(timer)
}
