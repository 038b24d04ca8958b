import { once } from 'node:events'
import { basename, join, relative } from 'node:path'
import { watch } from 'chokidar'
import { loadCatalog, type LoadedCatalog } from '../catalog/load-catalog.js'
import { OPS_FOLDER } from '../catalog/paths.js'
import type { ScriptStore } from '../catalog/script-store.js'

// An editor saves in several steps, and a checkout changes many files.
const SETTLE_MS = 100
const RETRY_MS = 2000
const NOT_SOURCES = /^\.ops\/(generated|ops(\.\d+)?|README\.md(\.\d+)?)(\/|$)/
const NOT_ENTERED = new Set(['.state', '.git', 'node_modules'])

/**
 * Loads the catalog now, and again after each change to a script or to what one imports.
 * Calls of `onLoad` never overlap. Resolves, after the first, to the way to stop.
 *
 * An import that fails does not tell which file or package would mend it. So it is tried again
 * every few seconds, for as long as `isWorthRetrying`.
 */
export async function watchCatalog(
  store: ScriptStore,
  onLoad: (loading: Promise<LoadedCatalog>) => Promise<void>,
  isWorthRetrying: () => boolean = () => false,
): Promise<() => Promise<void>> {
  const { root } = store
  const watcher = watch(join(root, OPS_FOLDER), {
    ignoreInitial: true,
    ignored: (path) => NOT_SOURCES.test(relative(root, path)) || NOT_ENTERED.has(basename(path)),
  })
  const watched = new Set<string>()
  let hasFailedImport = false

  const loadAndFollowImports = async (): Promise<LoadedCatalog> => {
    hasFailedImport = false
    const catalog = await loadCatalog(store)
    hasFailedImport = catalog.scripts.some(({ sources }) => !sources)
    const files = [
      ...catalog.scripts.flatMap(({ sources }) => Object.keys(sources?.files ?? {})),
      ...catalog.problems.map(({ file }) => join(root, file)),
      ...catalog.sharedFolders.map((folder) => join(root, folder)),
    ]
    for (const file of files) {
      if (!watched.has(file) && !file.startsWith(join(root, OPS_FOLDER, '/'))) watcher.add(file)
      watched.add(file)
    }
    return catalog
  }

  let queue = once(watcher, 'ready').then(() => onLoad(loadAndFollowImports()))
  let timer: NodeJS.Timeout | undefined
  const reload = (): void => {
    clearTimeout(timer)
    timer = setTimeout(() => {
      queue = queue.then(() => onLoad(loadAndFollowImports()))
    }, SETTLE_MS)
  }
  watcher.on('all', reload)
  await queue
  const retries = setInterval(() => hasFailedImport && isWorthRetrying() && reload(), RETRY_MS)
  return () => {
    clearInterval(retries)
    clearTimeout(timer)
    return watcher.close()
  }
}
