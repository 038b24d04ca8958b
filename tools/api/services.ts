// Listing and stopping services, for every surface.
import { setTimeout as sleep } from 'node:timers/promises'
import { quote } from '../base/text.js'
import { idFromTyped } from '../catalog/names.js'
import { Failure } from '../define/failure.js'
import {
  askToStop,
  listServices,
  readService,
  removeService,
  type ServiceRecord,
} from '../state/services.js'

const PATIENCE_MS = 60_000

export type RunningService = Omit<ServiceRecord, 'key' | 'birth'>

export interface ServiceQuery {
  /** An id as a person may type it, or a runId. Without it, every service. */
  name?: string
  /** Limits it to what this conversation started. To name anyone else's is `DENIED`. */
  agent?: { sessionId: string | null }
}

/** Oldest first. */
export function findServices(root: string, { name, agent }: ServiceQuery = {}): RunningService[] {
  const named = listServices(root).filter(
    ({ id, runId }) => name === undefined || runId === name || id === idFromTyped(name),
  )
  const allowed = named.filter((service) => !agent || isStartedBy(service, agent.sessionId))
  if (name !== undefined && named.length > 0 && allowed.length === 0) {
    throw new Failure(
      'DENIED',
      `${quote(name)} was not started in this conversation. Leave it running, or ask the person.`,
    )
  }
  return allowed.map(
    ({ id, runId, status, startedAt, caller, sessionId, partOf, logFile, pid }) => ({
      id,
      runId,
      status,
      startedAt,
      caller,
      sessionId,
      partOf,
      logFile,
      pid,
    }),
  )
}

/** Resolves, to the services that it stopped, once their processes have ended. */
export async function stopServices(root: string, query: ServiceQuery): Promise<RunningService[]> {
  const services = findServices(root, query)
  // Whole calls first, the newest first: each stops its own services, and none fails for a lost one.
  const order = services.toReversed().sort((a, b) => Number(!!a.partOf) - Number(!!b.partOf))
  for (const service of order) await stopOne(root, service)
  return services
}

async function stopOne(root: string, { id, runId, pid }: RunningService): Promise<void> {
  askToStop(root, runId)
  for (const start = performance.now(); readService(root, runId); await sleep(25)) {
    if (performance.now() - start < PATIENCE_MS) continue
    throw new Failure(
      'UNAVAILABLE',
      `${id} has not stopped yet. If the ops that holds it (process ${pid}) is suspended, let it go on.`,
    )
  }
  removeService(root, runId)
}

/** A person's click in a conversation is not the agent's own; a command in its shell is. */
function isStartedBy(service: ServiceRecord, sessionId: string | null): boolean {
  const { caller } = service
  return (
    service.sessionId === sessionId && (caller === 'agent' || (caller === 'cli' && !!sessionId))
  )
}
