import { dirname, join, relative, resolve } from 'node:path'
import { matcherOf } from '../base/globs.js'
import { startedBy, withRealPath } from '../catalog/command-files.js'
import type { LoadedCatalog } from '../catalog/load-catalog.js'
import { GENERATED_FOLDER } from '../catalog/paths.js'
import { sourceFilesOf } from '../catalog/source-files.js'
import type { Base } from './base.js'
import { changedFiles } from './git.js'

/** By id: which of an action's script, helpers and commands' files differ from the base, relative to the root. */
export async function findChangedCode(
  root: string,
  { top, commit }: Base,
  { actions, scripts, config }: LoadedCatalog,
): Promise<Map<string, string[]>> {
  const changed = new Map(
    [...changedFiles(top, commit)]
      .map(([path, blob]) => [join(top, path), blob] as const)
      .filter(([path]) => !path.includes(`/${GENERATED_FOLDER}/`)),
  )
  if (changed.size === 0) return new Map()

  const importsOf = (await import('./imports.js')).importFinder(top, changed)
  const loaded = new Map(scripts.map(({ id, sources }) => [id, Object.keys(sources?.files ?? {})]))
  // Git names a link or a submodule, and not the files behind it.
  const changeAt = (path: string): string[] => {
    if (changed.has(path)) return [path]
    return path.length > top.length ? changeAt(dirname(path)) : []
  }

  const changedFromRoot = [...changed.keys()].map((path) => relative(root, path))

  return new Map(
    actions.map((action) => {
      const { id, source, sources, agentTool } = action
      const script = resolve(root, source)
      // Loading saw most helpers. Parsing adds those that run() imports, and those that are gone.
      const parsed = agentTool ? [...importsOf(script)].flatMap(withRealPath) : [script]
      const imported = [...parsed, ...(loaded.get(id) ?? [])].flatMap(changeAt)
      const run = [
        ...startedBy(root, action, config),
        ...sourceFilesOf(root, [action]),
        ...(sources ? changedFromRoot.filter(matcherOf(sources)) : []),
      ].flatMap((file) => withRealPath(resolve(root, file)).flatMap(changeAt))
      const files = new Set([...imported.filter((path) => !path.endsWith('.md')), ...run])
      return [id, [...files].map((path) => relative(root, path)).sort()]
    }),
  )
}
