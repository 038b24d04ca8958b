// Listing and stopping services, for every surface.
import { setTimeout as sleep } from 'node:timers/promises'
import { Failure } from '../define/failure.js'
import type { InputValues } from '../define/inputs.js'
import type { Actor } from '../policy/lineage.js'
import { isInSight, refusalToSee, refusalToStop } from '../policy/service-access.js'
import { identify } from '../run/model/identity.js'
import { refuse } from '../run/output/records.js'
import {
  askToStop,
  lifeOfService,
  listServices,
  readService,
  removeService,
  type ServiceRecord,
} from '../state/services.js'
import { idOfName } from './id-of-name.js'

const PATIENCE_MS = 60_000
/** Longer than a holder takes to stop a service that ignores SIGTERM. */
const PATIENCE_WITH_UNSEEN_MS = 10_000

export type RunningService = Omit<
  ServiceRecord,
  'key' | 'birth' | 'lifeline' | 'callers' | 'start' | 'restarts'
>

export interface ServiceQuery {
  /** An id as a person may type it, or a runId. Without it, every service. */
  name?: string
  /** Limits it to the services that this one can see. To name any other is `DENIED`. */
  actor?: Actor
}

/** Oldest first. */
export function findServices(root: string, query: ServiceQuery = {}): RunningService[] {
  return findRecords(root, query).map(describe)
}

/** Redacted. A service of the first release has none. */
export function inputsOfService(root: string, runId: string): InputValues {
  return readService(root, runId)?.start?.inputs ?? {}
}

/**
 * Resolves, to the services that it stopped, once their processes have ended. If the actor may not
 * stop one of them, none is stopped.
 */
export async function stopServices(
  root: string,
  query: ServiceQuery & { actor: Actor },
): Promise<RunningService[]> {
  const { actor } = query
  const services = stoppableRecords(root, query)
  // Whole calls first, the newest first: each stops its own services, and none fails for a lost one.
  const order = services.toReversed().sort((a, b) => Number(!!a.partOf) - Number(!!b.partOf))
  for (const service of order) await stopOne(root, service, actor)
  return services.map(describe)
}

/** Throws `DENIED` unless the actor may stop them all. */
export function stoppableRecords(
  root: string,
  query: ServiceQuery & { actor: Actor },
): ServiceRecord[] {
  const services = findRecords(root, query)
  for (const service of services) requireMayStop(root, service, query.actor)
  return services
}

function findRecords(root: string, { name, actor }: ServiceQuery): ServiceRecord[] {
  const wanted = name === undefined ? name : idOfName(root, name)
  const named = listServices(root).filter(
    ({ id, runId }) => name === undefined || runId === name || id === wanted,
  )
  const inSight = named.filter((service) => !actor || isInSight(service, actor))
  if (name === undefined || named.length === 0 || inSight.length > 0) return inSight
  throw new Failure('DENIED', refusalToSee(name))
}

function requireMayStop(root: string, service: ServiceRecord, actor: Actor): void {
  const reason = refusalToStop(root, service, actor)
  if (!reason) return
  const error = new Failure('DENIED', reason)
  const { caller, sessionId } = actor
  const identity = identify({ id: service.id, caller, sessionId: sessionId ?? undefined })
  refuse(root, identity, { error, stopOf: service.runId })
  throw error
}

async function stopOne(root: string, service: ServiceRecord, { caller }: Actor): Promise<void> {
  const { id, runId, pid } = service
  askToStop(root, runId, caller)
  for (const start = performance.now(); readService(root, runId); await sleep(25)) {
    const waitedMs = performance.now() - start
    // A holder that cannot be seen may be long dead. A living one stops when its record goes.
    if (waitedMs > PATIENCE_WITH_UNSEEN_MS && lifeOfService(root, service) === 'unknown') break
    if (waitedMs < PATIENCE_MS) continue
    throw new Failure(
      'UNAVAILABLE',
      `${id} has not stopped yet. If the ops that holds it (process ${pid}) is suspended, let it go on.`,
    )
  }
  removeService(root, runId)
}

function describe(record: ServiceRecord): RunningService {
  const { id, runId, status, startedAt, caller, sessionId, partOf, logFile, pid, environment } =
    record
  const service = { id, runId, status, startedAt, caller, sessionId, partOf, logFile, pid }
  return environment === undefined ? service : { ...service, environment }
}
