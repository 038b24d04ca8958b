// An agent gets only what both the generated spec and the script allow.
import { isDeepStrictEqual } from 'node:util'
import { didYouMean } from '../../base/suggest.js'
import { quote } from '../../base/text.js'
import { isTool, type Action, type Catalog } from '../../catalog/action.js'
import { readGeneratedCatalog, readGeneratedJson } from '../../catalog/generated-catalog.js'
import { loadAction, type LoadedAction } from '../../catalog/load-action.js'
import { idFromTyped } from '../../catalog/names.js'
import { CONFIG_FILE, TOOLS_FOLDER } from '../../catalog/paths.js'
import type { ScriptStore } from '../../catalog/script-store.js'
import { toolsetActions } from '../../catalog/toolsets.js'
import type { Caller } from '../../define/caller.js'
import { Failure } from '../../define/failure.js'
import type { ToolSpec } from '../../generate/tool-spec.js'
import { refusalOf } from '../../policy/gate.js'
import type { Call } from '../model/call.js'

/** An action as the generated spec describes it. */
export interface Offer {
  spec: Catalog
  action: Action
}

export function findOffer(root: string, { id: name, byToolName }: Call): Offer {
  const spec = readGeneratedCatalog(root)
  const { actions } = spec
  const ofTool = actions.find(({ toolName }) => toolName === name)
  const ofId = actions.find(({ id }) => id === idFromTyped(name))
  const action = byToolName ? (ofTool ?? ofId) : (ofId ?? ofTool)
  if (action) return { spec, action }
  const [kind, names] = byToolName
    ? ['tool', actions.filter(isTool).map(({ toolName }) => toolName)]
    : ['action', actions.filter(({ internal }) => !internal).map(({ id }) => id)]
  const next = didYouMean(name, names) || ' A new script becomes one after ".ops/ops gen".'
  throw new Failure('UNKNOWN_ACTION', `There is no ${kind} ${quote(name)}.${next}`)
}

export function refusalOfOffer(
  { spec, action }: Offer,
  caller: Caller,
  toolset: string | undefined,
): string | undefined {
  const isOutside =
    caller === 'agent' && toolset !== undefined && !toolsetActions(spec, toolset).includes(action)
  return isOutside
    ? `${action.id} is not in the toolset "${toolset}". Use the tools that you were given.`
    : refusalOf({ caller, actions: [action] })
}

export async function loadOffer(
  store: ScriptStore,
  { spec, action }: Offer,
): Promise<LoadedAction> {
  const loaded = await loadAction(store, action.id, { byAlias: false }).catch((error: unknown) => {
    const isGone = error instanceof Failure && error.code === 'UNKNOWN_ACTION'
    throw isGone ? staleSpec(action.source) : error
  })
  requireFreshSpec(store.root, spec, loaded)
  return loaded
}

/** Throws unless the config, the action and all that it reaches are as they were generated. */
function requireFreshSpec(
  root: string,
  spec: Catalog,
  { config, action, graph }: LoadedAction,
): void {
  if (!isDeepStrictEqual(config, spec.config)) throw staleSpec(CONFIG_FILE)
  for (const each of graph.reach(action)) {
    const generated = spec.actions.find(({ id }) => id === each.id)
    // Aliases are for people, and the catalog leaves out those of a shared action that are taken.
    const [now, then] = [graph.inherit(each), generated].map((one) => ({ ...one, aliases: [] }))
    if (!isDeepStrictEqual(now, then)) throw staleSpec(each.source)
  }
  if (action.agentTool && !toolFileAgrees(root, action)) throw staleSpec(action.source)
}

function staleSpec(source: string): Failure {
  return new Failure(
    'STALE',
    `${source} no longer matches the generated files. Run ".ops/ops gen", then call again.`,
  )
}

/** Compares only what comes from the script, since a newer ops may word the rest differently. */
function toolFileAgrees(root: string, { toolName, description, args }: Action): boolean {
  try {
    const tool = readGeneratedJson(root, `${TOOLS_FOLDER}/${toolName}.json`) as ToolSpec
    const parameters = Object.keys(tool.parameters.properties ?? {})
    return (
      tool.description.startsWith(description) &&
      parameters.join() === args.map(({ name }) => name).join()
    )
  } catch {
    return false
  }
}
