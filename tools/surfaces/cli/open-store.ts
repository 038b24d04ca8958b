import { openStoreAt } from '../../api/store.js'
import type { ScriptStore } from '../../catalog/script-store.js'

/** The scripts of the repository that the launcher belongs to, or else of the one we are in. */
export function openStore(): ScriptStore {
  return openStoreAt(startFolder())
}

export function startFolder(): string {
  const folder = process.env.OPS_ROOT || process.cwd()
  // An ops that a script starts in another repository must find that one.
  delete process.env.OPS_ROOT
  return folder
}
