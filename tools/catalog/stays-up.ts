import { isRecord } from '../base/json.js'
import type { Graph } from './graph.js'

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
