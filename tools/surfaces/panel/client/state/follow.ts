import { messageOf } from '../../../../base/errors.js'
import type { PanelCatalog, RunView } from '../../protocol.js'
import { type State, type Store } from './store.js'

/** However fast a run prints, the page draws it at most ten times a second. */
const PAUSE_MS = 100
const HIDDEN_PAUSE_MS = 2000
const RETRY_MS = 1500
const RUNS_AN_ACTION = 5
/** The audit log is polled, because other callers write to it without telling the host. */
export const AUDIT_REFRESH_MS = 3000

/** Keeps the store in step with the host until the signal aborts. */
export async function followHost(store: Store, signal: AbortSignal): Promise<void> {
  let revision = 0
  let catalogRevision: number | undefined
  while (!signal.aborted) {
    try {
      // A browser allows six connections to a host, and forgotten tabs would hold them all.
      const changes = await store.call('changes', { revision, wait: !document.hidden })
      if (signal.aborted) return
      const isSameCatalog = revision !== 0 && changes.catalogRevision === catalogRevision
      const listed = isSameCatalog
        ? {}
        : withUnloaded(await store.call('catalog'), store.state.catalog)
      store.update({
        ...listed,
        runs: withRuns(store.state.runs, changes.runs, changes.running),
        services: [...changes.services, ...changes.endedServices],
        requests: changes.requests,
        outage: null,
      })
      revision = changes.revision
      catalogRevision = changes.catalogRevision
      await pause(document.hidden ? HIDDEN_PAUSE_MS : PAUSE_MS)
    } catch (error) {
      store.update({ outage: messageOf(error) })
      // The host may have restarted, and a new one knows none of these revisions.
      revision = 0
      await pause(RETRY_MS)
    }
  }
}

/** A script that no longer loads keeps its button, in its place: most are mended within a minute. */
function withUnloaded(
  fresh: PanelCatalog,
  before: PanelCatalog | null,
): Pick<State, 'catalog' | 'buttons'> {
  const { groups, broken } = fresh
  const unloaded = new Set(broken.flatMap(({ affects }) => affects))
  for (const { id } of groups.flatMap(({ buttons }) => buttons)) unloaded.delete(id)
  before?.groups.forEach(({ name, buttons }, groupAt) => {
    buttons.forEach((button, at) => {
      if (!unloaded.has(button.id)) return
      if (!groups.some((group) => group.name === name)) {
        groups.splice(groupAt, 0, { name, buttons: [] })
      }
      groups.find((group) => group.name === name)?.buttons.splice(at, 0, button)
    })
  })
  const all = groups.flatMap(({ buttons }) => buttons)
  return { catalog: fresh, buttons: new Map(all.map((button) => [button.id, button])) }
}

function withRuns(known: State['runs'], changed: RunView[], running: string[]): State['runs'] {
  const runs = new Map(known)
  for (const run of changed) {
    const others = (runs.get(run.actionId) ?? []).filter(({ key }) => key !== run.key)
    const kept = [run, ...others]
      .sort((a, b) => b.startedAt - a.startedAt)
      .filter(({ result }, index) => index < RUNS_AN_ACTION || !result)
    runs.set(run.actionId, kept)
  }
  // The host has restarted, or has forgotten a run whose end this page missed. History has it.
  const isCurrent = ({ key, result }: RunView): boolean => result !== null || running.includes(key)
  const stale = [...runs].filter(([, ofAction]) => !ofAction.every(isCurrent))
  for (const [id, ofAction] of stale) runs.set(id, ofAction.filter(isCurrent))
  return changed.length + stale.length === 0 ? known : runs
}

/** Ends early when the tab comes to the front. */
function pause(milliseconds: number): Promise<void> {
  return new Promise((resolve) => {
    const end = (): void => {
      clearTimeout(timer)
      document.removeEventListener('visibilitychange', end)
      resolve()
    }
    const timer = setTimeout(end, milliseconds)
    document.addEventListener('visibilitychange', end)
  })
}
