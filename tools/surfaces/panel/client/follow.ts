import { messageOf } from '../../../base/errors.js'
import type { RunView } from '../protocol.js'
import { type State, type Store } from './store.js'

/** However fast a run prints, the page draws it at most ten times a second. */
const PAUSE_MS = 100
const RETRY_MS = 1500
const RUNS_AN_ACTION = 5

/** Keeps the store in step with the host until the signal aborts. */
export async function followHost(store: Store, signal: AbortSignal): Promise<void> {
  let revision = 0
  let catalogRevision: number | undefined
  while (!signal.aborted) {
    try {
      const changes = await store.call('changes', { revision })
      if (signal.aborted) return
      const isFresh = revision === 0
      const isSameCatalog = !isFresh && changes.catalogRevision === catalogRevision
      const catalog = isSameCatalog ? store.state.catalog : await store.call('catalog')
      store.update({
        catalog,
        runs: withRuns(isFresh ? new Map() : store.state.runs, changes.runs),
        services: changes.services,
        outage: null,
      })
      revision = changes.revision
      catalogRevision = changes.catalogRevision
      await pause(PAUSE_MS)
    } catch (error) {
      store.update({ outage: messageOf(error) })
      // The host may have restarted, and a new one counts revisions from zero.
      revision = 0
      await pause(RETRY_MS)
    }
    await untilVisible(signal)
  }
}

function withRuns(known: State['runs'], changed: RunView[]): State['runs'] {
  if (changed.length === 0) return known
  const runs = new Map(known)
  for (const run of changed) {
    const others = (runs.get(run.actionId) ?? []).filter(({ key }) => key !== run.key)
    const kept = [run, ...others]
      .sort((a, b) => b.startedAt - a.startedAt)
      .filter(({ result }, index) => index < RUNS_AN_ACTION || !result)
    runs.set(run.actionId, kept)
  }
  return runs
}

function pause(milliseconds: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, milliseconds))
}

/**
 * A hidden tab does not poll: a browser allows six connections to a host, and forgotten tabs would
 * hold them all.
 */
async function untilVisible(signal: AbortSignal): Promise<void> {
  if (!document.hidden) return
  await new Promise((resolve) => {
    document.addEventListener('visibilitychange', resolve, { once: true, signal })
  })
}
