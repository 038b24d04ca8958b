import { generatedConfigIfAny } from '../../catalog/generated-catalog.js'
import { loadConfig } from '../../catalog/load-action.js'
import type { ScriptStore } from '../../catalog/script-store.js'
import { inheritCaller, parentRunOf } from '../../policy/lineage.js'
import { agentShellMarker } from '../../process/agent-shell.js'
import type { Call } from '../model/call.js'
import type { Host } from '../model/host.js'

/** Is this an agent's shell, in a repository whose config has `agent: { gateShells: true }`? */
export async function isGatedShell(store: ScriptStore): Promise<boolean> {
  if (!agentShellMarker(process.env)) return false
  // The generated config counts too, so that an edit of the script alone opens nothing.
  if (generatedConfigIfAny(store.root).agent?.gateShells) return true
  // Admission meets the same fault, and refuses the call with it.
  const config = await loadConfig(store).catch(() => undefined)
  return config?.agent?.gateShells === true
}

/** In a gated shell a call is an agent's. A commit is still checked in the same way, whoever makes it. */
export async function gateShell(store: ScriptStore, call: Call, host: Host = {}): Promise<Call> {
  const caller = inheritCaller(call.caller, parentRunOf(process.env))
  if (host.server || caller === 'agent' || caller === 'hook') return call
  if (!(await isGatedShell(store))) return call
  return {
    ...call,
    caller: 'agent',
    sessionId: call.sessionId ?? (process.env.OPS_SESSION || undefined),
    // An agent's call would leave a service running, which `ops run` and `ops watch` never do.
    ...(call.caller === 'cli' && { detach: call.detach ?? false }),
  }
}
