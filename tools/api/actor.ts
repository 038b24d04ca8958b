import type { ScriptStore } from '../catalog/script-store.js'
import { actorInShell, type Actor } from '../policy/lineage.js'
import { isGatedShell } from '../run/admission/gate-shell.js'

export { agentShellMarker } from '../process/agent-shell.js'
export { actorInShell, isAgentReading, type Actor } from '../policy/lineage.js'

/** As `actorInShell`, but a shell that the config gates is an agent. */
export async function gatedActor(store: ScriptStore): Promise<Actor> {
  const actor = actorInShell(process.env)
  return (await isGatedShell(store)) ? { ...actor, caller: 'agent' } : actor
}
