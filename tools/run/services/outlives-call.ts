import { staysUp } from '../../catalog/stays-up.js'
import { Failure } from '../../define/failure.js'
import type { AdmittedCall, Call } from '../model/call.js'

/** Does the call return once the action is ready, and leave it to a supervisor? */
export function outlivesCall({ graph, action }: AdmittedCall, { detach, caller }: Call): boolean {
  if (staysUp(graph, action.id)) return detach ?? ['agent', 'panel'].includes(caller)
  if (!detach) return false
  throw new Failure(
    'INVALID_INPUT',
    `${action.id} is neither a service nor a workflow that ends in one. Use ".ops/ops run ${action.id}".`,
  )
}
