/** What a running step holds: its log, its pipes, a message channel, a lock, a terminal. */
const FILES_A_STEP = 8
/** Linux counts threads as processes, and Node alone has about a dozen. */
const PROCESSES_A_STEP = 16
/** For ops itself, and for the services that stay up. */
const RESERVED = 128

interface Report {
  userLimits?: Record<string, { soft: number | 'unlimited' } | undefined>
}

/** How many steps fit at once within this user's limits on open files and processes. */
export function stepsThatFit(): number {
  // Otherwise the report looks up the name of each open socket's peer.
  Object.assign(process.report, { excludeNetwork: true })
  const { userLimits = {} } = process.report.getReport() as Report
  const room = (name: string, cost: number): number => {
    const soft = userLimits[name]?.soft
    return typeof soft === 'number' ? Math.floor((soft - RESERVED) / cost) : Infinity
  }
  return Math.max(
    1,
    Math.min(room('open_files', FILES_A_STEP), room('max_user_processes', PROCESSES_A_STEP)),
  )
}
