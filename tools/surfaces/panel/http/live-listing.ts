import { isDeepStrictEqual } from 'node:util'
import { describeRedacted } from '../../../api/list.js'
import { watchCatalog } from '../../../api/watch-catalog.js'
import type { LoadedCatalog } from '../../../catalog/load-catalog.js'
import { CONFIG_FILE } from '../../../catalog/paths.js'
import { isError, type Problem } from '../../../catalog/problem.js'
import type { ScriptStore } from '../../../catalog/script-store.js'
import { unreadable, type Listing } from '../host.js'

export interface LiveListing {
  /** Waits for the first load. */
  latest: () => Promise<Listing>
  stop(): Promise<void>
}

/** The scripts as they are now, as on a person's terminal. */
export function followScripts(
  store: ScriptStore,
  onChange: () => void,
  isWatched: () => boolean,
): LiveListing {
  let listing: Listing | undefined
  const watching = watchCatalog(
    store,
    async (loading) => {
      const before = listing
      listing = await loading.then((catalog) => listingOf(store.root, catalog)).catch(unreadable)
      if (before && !isDeepStrictEqual(before, listing)) onChange()
    },
    isWatched,
  ).catch((error) => void (listing = unreadable(error)))
  return {
    latest: () => watching.then(() => listing!),
    stop: async () => (await watching)?.(),
  }
}

async function listingOf(root: string, catalog: LoadedCatalog): Promise<Listing> {
  const byFile = new Map<string, Problem[]>()
  for (const problem of catalog.problems.filter(isError)) {
    byFile.set(problem.file, [...(byFile.get(problem.file) ?? []), problem])
  }
  const ids = new Map(catalog.scripts.map(({ source, id }) => [source, id]))
  const broken = []
  for (const [source, problems] of byFile) {
    const diagnostics = await describeRedacted(root, problems)
    // Nothing runs without the config.
    const affects = catalog.scripts
      .filter(
        (script) =>
          [script.source, CONFIG_FILE].includes(source) ||
          script.problems.some(({ file }) => file === source),
      )
      .map(({ id }) => id)
    // The config and a helper have no id.
    broken.push({ id: ids.get(source) || source, source, diagnostics, affects })
  }
  return { actions: catalog.actions, broken }
}
