import { uptimeMs } from '../../base/clock.js'
import type { Repository, Status } from './repository.js'

/** Less than a person needs to save a file, as they may while a workflow waits for its lock. */
const FRESH_MS = 50

/**
 * Asks git about the work tree now, so that it answers while ops does other work. What this gives
 * asks again, of `copy`, if that answer no longer holds. `copy` has just been made of the index.
 */
export function askStatusEarly(
  repository: Repository,
  options: { withUntracked: boolean },
): (copy: Repository) => Promise<Status> {
  const version = repository.indexVersion()
  let answeredAt = Infinity
  const early = repository.status(options).finally(() => (answeredAt = uptimeMs()))
  // Where no step runs, no one needs it.
  early.catch(() => {})
  return (copy) =>
    uptimeMs() - answeredAt < FRESH_MS && repository.indexVersion() === version
      ? early
      : copy.status(options)
}
