import { isRecord } from '../base/json.js'
import type { Graph } from './graph.js'
import { Failure } from '../define/failure.js'
import type { Trace } from '../run/model/run.js'

/**
 * Is it a service, or a workflow with one that no other step needs? Given the `data` of its run,
 * only steps that succeeded count.
 */
export function staysUp(graph: Graph, id: string, data?: unknown): boolean {
  const { service, steps = {} } = graph.find(id) ?? {}
  if (service) return true
  const needed = new Set(Object.values(steps).flatMap(({ needs }) => needs))
  return Object.entries(steps).some(([name, { uses }]) => {
    const end = isRecord(data) && isRecord(data[name]) ? data[name] : { status: 'succeeded' }
    return !needed.has(name) && end.status === 'succeeded' && staysUp(graph, uses, end.data)
  })
}

/** Does the call return once the action is ready, and leave it to a supervisor? */
export function outlivesCall({ graph, action, call }: Trace): boolean {
  if (staysUp(graph, action.id)) return call.detach ?? ['agent', 'panel'].includes(call.caller)
  if (!call.detach) return false
  throw new Failure(
    'INVALID_INPUT',
    `${action.id} is neither a service nor a workflow that ends in one. Use ".ops/ops run ${action.id}".`,
  )
}
