import { byId, findScripts } from './find-scripts.js'
import { configFile } from './loading.js'
import type { ScriptStore } from './script-store.js'
import type { Script } from './script.js'
import { findShared, type Shared } from './shared-scripts.js'

/** The config first, if there is one, then every script by id. Nothing is checked between them. */
export async function loadAllScripts(
  store: ScriptStore,
): Promise<{ scripts: Script[]; shared: Shared }> {
  const files = findScripts(store.root)
  const own = await store.load([...configFile(store.root), ...files])
  const shared = findShared(store.root, own[0]?.config ?? {}, files)
  if (shared.files.length === 0) return { scripts: own.sort(byId), shared }
  // All together, so that no script of ours has seen what a shared one declares secret.
  const scripts = await store.load([...configFile(store.root), ...files, ...shared.files])
  return { scripts: scripts.sort(byId), shared }
}
