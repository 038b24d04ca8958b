// Who may see and stop a running service.
import { quote } from '../base/text.js'
import { generatedActionsIfAny } from '../catalog/generated-catalog.js'
import type { ServiceRecord } from '../state/services.js'
import { describeCallers } from './gate.js'
import type { Actor } from './lineage.js'

/** An agent sees what it started. A person in a conversation sees all of that conversation's. */
export function isInSight(service: ServiceRecord, { caller, sessionId }: Actor): boolean {
  if (caller !== 'agent') return sessionId === null || service.sessionId === sessionId
  // A command in the agent's shell is the agent's own; a person's click in its conversation is not.
  const isAgents = service.caller === 'agent' || (service.caller === 'cli' && sessionId !== null)
  return isAgents && service.sessionId === sessionId
}

export function refusalToSee(name: string): string {
  return `${quote(name)} was not started in this conversation. Leave it running, or ask the person.`
}

/**
 * For a service in the actor's sight. A person at a terminal may stop any, and an agent its own.
 * Another caller may stop only what `callers` would let it start.
 */
export function refusalToStop(
  root: string,
  service: ServiceRecord,
  { caller }: Actor,
): string | undefined {
  if (caller === 'cli' || caller === 'agent') return undefined
  const called = service.partOf ?? service.id
  const callers =
    service.callers ?? generatedActionsIfAny(root).find(({ id }) => id === called)?.callers
  if (!callers || callers.includes(caller)) return undefined
  return (
    `${service.id} may not be stopped from ${describeCallers([caller])}, since ${called} runs only from: ` +
    `${describeCallers(callers)}. Stop it in a terminal: .ops/ops service stop ${service.id}`
  )
}
