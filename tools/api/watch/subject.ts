// What the scripts say of an action that is watched, as they are now.
import { relative, resolve } from 'node:path'
import { fixedOutputsOf, globsForAnyInputs } from '../../catalog/cache-globs.js'
import { environmentNamed } from '../../catalog/environments.js'
import { loadAction } from '../../catalog/load-action.js'
import { loadAllScripts } from '../../catalog/load-all-scripts.js'
import { CONFIG_FILE } from '../../catalog/paths.js'
import type { ScriptStore } from '../../catalog/script-store.js'
import type { Script } from '../../catalog/script.js'
import { sourceFilesOf } from '../../catalog/source-files.js'
import { staysUp } from '../../catalog/stays-up.js'
import { hasStagedStep } from '../../catalog/step.js'
import { Failure } from '../../define/failure.js'
import { expand } from '../../policy/expand.js'

export interface Subject {
  /** Without them, all that git does not ignore is watched. */
  globs?: readonly string[]
  /** Globs of what the run is known to write. */
  outputs: string[]
  /** The config, the scripts with their imports and `sources`, and the envFiles, whatever the globs. */
  sources: string[]
  staysUp: boolean
  hasStagedStep: boolean
}

export async function subjectOf(store: ScriptStore, id: string): Promise<Subject> {
  const { root } = store
  try {
    const { config, action, graph, scripts } = await loadAction(store, id)
    const reached = graph.reach(action)
    const environments = reached
      .flatMap(({ environments = {} }) => Object.keys(environments))
      .map((name) => environmentNamed(config, name))
    const envFiles = [...reached, ...environments]
      .flatMap(({ envFile = [] }) => envFile)
      .map((path) => relative(root, resolve(root, expand(path, root, process.env))))
    return {
      globs:
        action.watch ??
        (action.cache?.files.length ? globsForAnyInputs(action, 'files') : undefined),
      outputs: action.watch ? [] : reached.flatMap(fixedOutputsOf),
      sources: [
        ...sourcesOf(root, [...scripts.values()]),
        ...sourceFilesOf(root, reached),
        ...envFiles,
      ],
      staysUp: staysUp(graph, action.id),
      hasStagedStep: reached.some(hasStagedStep),
    }
  } catch (error) {
    if (!(error instanceof Failure)) throw error
    // The run will say what is wrong. What mends it may be any file.
    const { scripts } = await loadAllScripts(store).catch(() => ({ scripts: [] }))
    return { outputs: [], sources: sourcesOf(root, scripts), staysUp: false, hasStagedStep: false }
  }
}

function sourcesOf(root: string, scripts: Script[]): string[] {
  const imported = scripts
    .flatMap(({ sources }) => Object.keys(sources?.files ?? {}))
    .map((path) => relative(root, path))
  return [CONFIG_FILE, ...scripts.map(({ source }) => source), ...imported].filter(
    (path) => !path.split('/').includes('node_modules'),
  )
}
