import type { Action, Catalog } from './action.js'
import { withoutTakenAliases } from './aliases.js'
import { Graph } from './graph.js'
import { loadAllScripts } from './load-all-scripts.js'
import { actionsOf, checkStepInputs, idProblems } from './loading.js'
import { CONFIG_FILE } from './paths.js'
import { isError, type Problem } from './problem.js'
import { neverAskingScripts } from './rules/approvals.js'
import { CATALOG_RULES } from './rules/catalog-rules.js'
import { environmentProblems } from './rules/environment-inputs.js'
import { stagedProblems } from './rules/git-hooks.js'
import { graphProblems } from './rules/graph.js'
import type { ScriptStore } from './script-store.js'
import type { Script } from './script.js'

export interface LoadedCatalog extends Catalog {
  /** Every problem of every script. A script with an error is not among `actions`. */
  problems: Problem[]
  scripts: Script[]
  /** Those that `extends` names, relative to the root. */
  sharedFolders: string[]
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

async function checkSources(root: string, actions: readonly Action[]): Promise<Problem[]> {
  if (!actions.some(({ sources }) => sources)) return []
  return (await import('./rules/sources.js')).unmatchedSources(root, actions)
}
