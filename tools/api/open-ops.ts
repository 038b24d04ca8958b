import { CALLERS } from '../define/caller.js'
import type { Ops, OpsOptions } from './ops.js'

/** Runs a repository's actions from a program, through the same policy as every other caller. */
export function openOps({
  root = process.cwd(),
  caller = 'agent',
  sessionId,
  approve,
}: OpsOptions = {}): Ops {
  if (!CALLERS.includes(caller)) throw new TypeError(`caller must be one of ${CALLERS.join(', ')}.`)
  if (sessionId !== undefined && (typeof sessionId !== 'string' || sessionId === '')) {
    throw new TypeError('sessionId must be a string that is not empty.')
  }
  // Every script imports this module, and few need what is behind it.
  let opening: Promise<Ops> | undefined
  const open = (): Promise<Ops> =>
    (opening ??= import('./open-session.js').then(({ openSession }) =>
      openSession({ root, caller, sessionId, approve }),
    ))
  return {
    list: async () => (await open()).list(),
    invoke: async (...args) => (await open()).invoke(...args),
  }
}
