import type { VNode } from 'preact'
import type { RunView } from '../../protocol.js'
import { useSelected } from '../state/store.js'
import { useRevealed } from '../state/use-revealed.js'
import { RunCard } from './run-card.js'

/** The runs of what has no entry, such as a script that was removed. They may still need a Stop. */
export function UnlistedRuns(): VNode {
  const runs = useSelected((state) => state.runs)
  const buttons = useSelected((state) => state.buttons)
  const unlisted = [...runs].filter(([id, ofAction]) => !buttons.has(id) && ofAction.length > 0)
  return (
    <>
      {unlisted.map(([id, ofAction]) => (
        <Unlisted key={id} id={id} runs={ofAction} />
      ))}
    </>
  )
}

function Unlisted({ id, runs }: { id: string; runs: RunView[] }): VNode {
  const isRunning = runs.some(({ result }) => !result)
  return (
    <div class="card entry unlisted" ref={useRevealed<HTMLDivElement>(id)} tabIndex={-1}>
      <p>
        <code>{id}</code> {isRunning ? 'is still running, though it' : 'has run, but'} is not among
        the panel's actions.
      </p>
      {runs.map((run) => (
        <RunCard key={run.key} run={run} />
      ))}
    </div>
  )
}
