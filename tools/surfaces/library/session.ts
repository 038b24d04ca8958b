import type { Caller } from '../../define/caller.js'
import type { Approver } from '../../policy/approval.js'
import { offeredActions } from '../../api/offered.js'
import { invoke } from '../../run/invoke.js'
import { openStoreAt } from '../../api/store.js'
import type { Ops, OpsOptions } from './open-ops.js'

export function openSession(root: string, caller: Caller, ask: OpsOptions['approve']): Ops {
  const store = openStoreAt(root)
  const approve: Approver = async (request) => {
    if (!ask) return 'unavailable'
    return (await ask(request)) === true ? { by: 'program' } : 'declined'
  }
  return {
    list: () => offeredActions(store, caller),
    invoke: (id, inputs, { signal } = {}) => invoke(store, { id, caller, inputs, approve, signal }),
  }
}
