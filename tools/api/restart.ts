// Restarting services, with the inputs that they have.
import { loadAction } from '../catalog/load-action.js'
import { sourceHash, type ScriptStore } from '../catalog/script-store.js'
import { Failure } from '../define/failure.js'
import type { Result } from '../define/result.js'
import type { Actor } from '../policy/lineage.js'
import { invoke } from '../run/invoke.js'
import type { Call } from '../run/model/call.js'
import type { Host } from '../run/model/host.js'
import { codeHashOf } from '../run/services/code-hash.js'
import type { ServiceRecord } from '../state/services.js'
import { stoppableRecords, stopServices } from './services.js'

export interface RestartRequest extends Pick<Call, 'signal' | 'onEvent'> {
  /** An id as a person may type it, or a runId. */
  name: string
  actor: Actor
  caller?: 'cli' | 'panel'
}

/** A Result for each service of that name, up to the first that fails. Each is a call of its own. */
export async function restartServices(
  store: ScriptStore,
  { name, actor, caller = 'cli', ...following }: RestartRequest,
  host: Host,
): Promise<Result[]> {
  const { root } = store
  const services = stoppableRecords(root, { name, actor }).filter(
    ({ status }) => status !== 'stopping',
  )
  if (services.length === 0) {
    throw new Failure(
      'UNAVAILABLE',
      `${name} is not running, so it has no inputs to keep. Use ".ops/ops service start ${name}".`,
    )
  }
  const results: Result[] = []
  for (const service of services) {
    const { id, partOf, runId, start } = service
    const how: Partial<Call> = (await isBetterReplaced(store, service))
      ? {
          inputs: start?.inputs,
          detach: true,
          onApproved: async () => void (await stopServices(root, { name: runId, actor })),
        }
      : { restart: service }
    const sessionId = actor.sessionId ?? undefined
    const call: Call = { id: partOf ?? id, caller, sessionId, ...following, ...how }
    results.push(await invoke(store, call, host))
    if (!results.at(-1)?.ok) break
  }
  return results
}

/** A holder never takes new code. So an edited service gets a new one, if its inputs are known. */
async function isBetterReplaced(
  store: ScriptStore,
  { id, start }: ServiceRecord,
): Promise<boolean> {
  if (!start?.isDetached || start.isMasked) return false
  // The call says what is wrong with a script that does not load.
  const loaded = await loadAction(store, id).catch(() => undefined)
  if (!loaded) return false
  const code = { hashOf: (script: string) => sourceHash(loaded.scripts.get(script)!) }
  return codeHashOf({ graph: loaded.graph, code }, loaded.action) !== start.codeHash
}
