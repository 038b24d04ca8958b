import type { VNode } from 'preact'
import type { PanelCatalog } from '../protocol.js'
import { RunCard } from './run-card.js'
import { useSelected } from './store.js'

/**
 * Shows the runs whose script broke or was removed. They go on running, so they still need a Stop
 * button.
 */
export function UnlistedRuns({ catalog }: { catalog: PanelCatalog }): VNode {
  const runs = useSelected((state) => state.runs)
  const isListed = (id: string): boolean =>
    catalog.groups.some(({ buttons }) => buttons.some((button) => button.id === id))
  const unlisted = [...runs.values()].flat().filter((run) => !run.result && !isListed(run.actionId))
  return (
    <>
      {unlisted.map((run) => (
        <div key={run.key} class="card entry unlisted">
          <p>
            <code>{run.actionId}</code> is still running, though its script is gone or broken.
          </p>
          <RunCard run={run} />
        </div>
      ))}
    </>
  )
}
