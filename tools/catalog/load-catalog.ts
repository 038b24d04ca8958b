import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { didYouMean } from '../base/suggest.js'
import { quote } from '../base/text.js'
import type { Config } from '../define/config.js'
import { Failure } from '../define/failure.js'
import type { Action, Catalog } from './action.js'
import { findAlias, searchAliases, withoutTakenAliases, type ScriptFiles } from './aliases.js'
import { definitionFailure } from './diagnostics.js'
import { withEnvironments } from './environments.js'
import { byId, findScripts, type ScriptFile } from './find-scripts.js'
import { Graph, linksOf } from './graph.js'
import { COMMAND_WORDS, ID_PATTERN, idFromTyped } from './names.js'
import { CONFIG_FILE } from './paths.js'
import { isError, type Problem } from './problem.js'
import { neverAskingScripts } from './rules/approvals.js'
import { CATALOG_RULES } from './rules/catalog-rules.js'
import { environmentProblems } from './rules/environment-inputs.js'
import { stagedProblems } from './rules/git-hooks.js'
import { graphProblems } from './rules/graph.js'
import type { ScriptStore } from './script-store.js'
import type { Script } from './script.js'
import { findShared, type Shared } from './shared-scripts.js'
import type { Step } from './step.js'

export interface LoadedCatalog extends Catalog {
  /** Every problem of every script. A script with an error is not among `actions`. */
  problems: Problem[]
  scripts: Script[]
  /** Those that `extends` names, relative to the root. */
  sharedFolders: string[]
}

/** One action, and all that it reaches. */
export interface LoadedAction {
  config: Config
  /** With what it inherits. The graph holds each action as its own script has it. */
  action: Action
  graph: Graph
  scripts: Map<string, Script>
  /** What is wrong between them. */
  errors: Problem[]
}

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

export async function loadCatalog(store: ScriptStore): Promise<LoadedCatalog> {
  const { scripts, shared } = await loadAllScripts(store)
  const files = scripts.filter(({ source }) => source !== CONFIG_FILE)
  const config = scripts[0]?.config ?? {}
  const actions = withoutTakenAliases(actionsOf(scripts, config), {
    files,
    sharedFolders: shared.folders,
  })
  const graph = new Graph(actions)
  const ids = files.map(({ id }) => id)
  const hasSoundConfig = !scripts.some(
    ({ source, problems }) => source === CONFIG_FILE && problems.some(isError),
  )
  const problems = [
    ...idProblems(files),
    ...shared.problems,
    ...scripts.flatMap(({ problems, exposures = [] }) => [...problems, ...exposures]),
    ...graphProblems(graph, ids),
    ...stagedProblems(graph),
    // A fault in the config drops its environments, which no script is to blame for.
    ...(hasSoundConfig ? environmentProblems(actions, config) : []),
    ...(await checkStepInputs(actions)),
    ...neverAskingScripts(scripts),
    ...(await checkSources(store.root, actions)),
    ...CATALOG_RULES.flatMap((rule) => rule({ config, actions }, ids)),
  ]
  const broken = new Set(problems.filter(isError).map(({ file }) => file))
  return {
    config,
    actions: actions
      .filter(({ source }) => !broken.has(source))
      .map((action) => graph.inherit(action)),
    problems,
    scripts,
    sharedFolders: shared.folders,
  }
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

function actionsOf(scripts: readonly Script[], config: Config): Action[] {
  return scripts.flatMap(({ action }) => (action ? withEnvironments(action, config) : []))
}

/** It needs ajv, which a call without any such input should not wait for. */
async function checkStepInputs(actions: readonly Action[]): Promise<Problem[]> {
  const argsOf = new Map(actions.map(({ id, args }) => [id, args]))
  const lacksInputs = ({ uses, staged }: Step): boolean | undefined =>
    argsOf.get(uses)?.some(({ name, required }) => required && !staged?.[name])
  const steps = actions.flatMap((action) => Object.values(action.steps ?? {}))
  if (!steps.some((step) => step.with !== undefined || lacksInputs(step))) return []
  return (await import('./rules/step-inputs.js')).stepInputProblems(actions)
}

async function checkSources(root: string, actions: readonly Action[]): Promise<Problem[]> {
  if (!actions.some(({ sources }) => sources)) return []
  return (await import('./rules/sources.js')).unmatchedSources(root, actions)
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

function configFile(root: string): ScriptFile[] {
  return existsSync(join(root, CONFIG_FILE)) ? [{ id: '', source: CONFIG_FILE }] : []
}

/** `files` are sorted by id, so those that clash are neighbours. */
function idProblems(files: ScriptFile[]): Problem[] {
  return files.flatMap(({ id, source }, index) => {
    const at = { file: source, path: [], position: { line: 1, column: 1 } }
    if (!ID_PATTERN.test(id)) {
      const fix = 'Name the file with a letter, then at most 47 lower-case letters, digits or -.'
      return {
        ...at,
        message: `${quote(id)} is not a legal id. ${fix} The field "name" takes any title.`,
      }
    }
    const twin = [files[index - 1], files[index + 1]].find((other) => other?.id === id)
    return twin ? { ...at, message: `has the id "${id}", as ${twin.source} does. Rename one.` } : []
  })
}
