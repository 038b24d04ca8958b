/** Milliseconds since this process started. `performance.now()` would load nine modules of Node. */
export function uptimeMs(): number {
  return process.uptime() * 1000
}
