import type { Approver } from '../define/approval.js'
import type { Caller } from '../define/caller.js'
import { invoke } from './invoke.js'
import { offeredActions } from './list.js'
import type { Ops, OpsOptions } from './ops.js'
import { openStoreAt } from './store.js'

export function openSession({
  root,
  caller,
  sessionId,
  approve: ask,
}: OpsOptions & { root: string; caller: Caller }): Ops {
  const store = openStoreAt(root)
  const approve: Approver | undefined =
    ask && (async (request) => ((await ask(request)) === true ? { by: 'program' } : 'declined'))
  return {
    list: () => offeredActions(store, caller),
    invoke: (id, inputs, { signal } = {}) =>
      invoke(store, { id, caller, sessionId, inputs, signal }, { approve }),
  }
}
