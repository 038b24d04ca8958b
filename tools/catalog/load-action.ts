import { didYouMean } from '../base/suggest.js'
import { quote } from '../base/text.js'
import type { Config } from '../define/config.js'
import { Failure } from '../define/failure.js'
import type { Action, Catalog } from './action.js'
import { findAlias, searchAliases, type ScriptFiles } from './aliases.js'
import { definitionFailure } from './diagnostics.js'
import { byId, findScripts, type ScriptFile } from './find-scripts.js'
import { Graph, linksOf } from './graph.js'
import { actionsOf, checkStepInputs, configFile, idProblems } from './loading.js'
import { COMMAND_WORDS, idFromTyped } from './names.js'
import { isError, type Problem } from './problem.js'
import { environmentProblems } from './rules/environment-inputs.js'
import { stagedProblems } from './rules/git-hooks.js'
import { graphProblems } from './rules/graph.js'
import type { ScriptStore } from './script-store.js'
import type { Script } from './script.js'
import { findShared } from './shared-scripts.js'

/** One action, and all that it reaches. */
export interface LoadedAction {
  config: Config
  /** With what it inherits. The graph holds each action as its own script has it. */
  action: Action
  graph: Graph
  scripts: Map<string, Script>
  /** Every script in the repository's own folder. */
  ownFiles: ScriptFile[]
  /** What is wrong between them. */
  errors: Problem[]
}

/** How to read the word that names an action. */
interface Naming {
  /** False where no other script may be loaded to look for an alias. */
  byAlias?: boolean
  /** The word stood where a command may, so a wrong one may be a mistyped command. */
  orCommand?: boolean
}

/** Loads the config, one action and what it reaches. Only an alias makes it load any other script. */
export async function loadAction(
  store: ScriptStore,
  typedId: string,
  { byAlias = true, orCommand = false }: Naming = {},
): Promise<LoadedAction> {
  const { root } = store
  const own = findScripts(root)
  let id = own.some((file) => file.id === typedId) ? typedId : idFromTyped(typedId)
  const scripts = new Map<string, Script>()
  const load = async (files: ScriptFile[]): Promise<void> => {
    const loaded = await store.load(files)
    const errors = [
      ...idProblems(files.filter((file) => file.id)),
      ...loaded.flatMap(({ problems }) => problems),
    ].filter(isError)
    if (errors.length > 0) throw await definitionFailure(root, errors)
    for (const script of loaded) scripts.set(script.id, script)
  }

  await load([...configFile(root), ...own.filter((file) => file.id === id)])
  const config = scripts.get('')?.config ?? {}
  const shared = findShared(root, config, own)
  const all = [...own, ...shared.files].sort(byId)
  const ids = all.map((file) => file.id)
  let aliases: string[] = []
  if (byAlias && !ids.includes(id)) {
    const files = { files: all, sharedFolders: shared.folders }
    const owner = await findAlias(store, files, id)
    const found = owner ? { owner, aliases } : await searchAliases(store, files, id)
    id = found.owner ?? id
    aliases = found.aliases
  }
  for (;;) {
    const links = [...scripts.values()].flatMap(({ action }) => (action ? linksOf(action) : []))
    const wanted = new Set([id, ...links.map(({ to }) => to)].filter((to) => !scripts.has(to)))
    const next = all.filter((file) => wanted.has(file.id))
    if (next.length > 0) await load(next)
    // Our own actions run without the shared ones: one of them may install those.
    else if (wanted.size > 0 && shared.problems.length > 0) {
      throw await definitionFailure(root, shared.problems)
    } else break
  }
  if (!ids.includes(id)) {
    throw unknownAction(typedId, [...offeredIds(store, all), ...aliases], orCommand)
  }

  const graph = new Graph(actionsOf([...scripts.values()], config))
  return {
    config,
    action: graph.inherit(graph.get(id)),
    graph,
    scripts,
    ownFiles: own,
    errors: [
      ...graphProblems(graph, ids),
      ...stagedProblems(graph),
      ...environmentProblems(graph.actions, config),
      ...(await checkStepInputs(graph.actions)),
    ].filter(isError),
  }
}

/** As `loadAction`, for a command that prints definitions. */
export async function loadActionToShow(store: ScriptStore, typedId: string): Promise<LoadedAction> {
  const loaded = await loadAction(store, typedId)
  const exposures = [...loaded.scripts.values()].flatMap((script) => script.exposures ?? [])
  if (exposures.length > 0) throw await definitionFailure(store.root, exposures)
  return loaded
}

/** Every script of the repository, and those that it shares. Only the config is loaded. */
export async function listScripts(store: ScriptStore): Promise<ScriptFiles> {
  const own = findScripts(store.root)
  const shared = findShared(store.root, await loadConfig(store), own)
  return { files: [...own, ...shared.files], sharedFolders: shared.folders }
}

/** Empty where there is none, or where it has a fault. */
export async function loadConfig(store: ScriptStore): Promise<Catalog['config']> {
  const [script] = await store.load(configFile(store.root))
  return script?.config ?? {}
}

/** The ids to suggest: not those that were internal when they were last loaded. */
export function offeredIds(store: ScriptStore, files: readonly ScriptFile[]): string[] {
  const internal = store.remembered().filter(({ action }) => action?.internal)
  const hidden = new Set(internal.map(({ source }) => source))
  return files.filter(({ source }) => !hidden.has(source)).map(({ id }) => id)
}

function unknownAction(typed: string, names: string[], orCommand: boolean): Failure {
  const [what, words] = orCommand
    ? ['action or command', [...names, ...COMMAND_WORDS]]
    : ['action', names]
  const next = didYouMean(idFromTyped(typed), words) || ' ".ops/ops list" shows them all.'
  return new Failure('UNKNOWN_ACTION', `There is no ${what} ${quote(typed)}.${next}`)
}
