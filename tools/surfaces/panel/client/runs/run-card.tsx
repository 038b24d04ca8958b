import type { VNode } from 'preact'
import { useRef, useState } from 'preact/hooks'
import type { Progress } from '../../../../define/context.js'
import type { RunView } from '../../protocol.js'
import { formatDuration, formatTime, summariseInputs } from '../base/format.js'
import { useClock } from '../base/hooks.js'
import { Icon, Status } from '../parts/icons.js'
import { startRun } from '../state/draft.js'
import { hasFieldErrors, statusOfRun } from '../state/run-status.js'
import { allRuns, useCutOff, useSelected, useStore, type State } from '../state/store.js'
import { AskAgain } from './approval.js'
import { RunBody } from './run-body.js'

export function RunCard({ run }: { run: RunView }): VNode {
  const store = useStore()
  const { key, result, progress } = run
  const isEarlier = useSelected((state) => hasLaterRun(state, run))
  const [chosen, setChosen] = useState<boolean>()
  const [isStopping, setStopping] = useState(false)
  const line = useRef<HTMLButtonElement>(null)
  const isOpen = chosen ?? !isEarlier
  const stop = async (): Promise<void> => {
    line.current?.focus()
    setStopping(true)
    if ((await store.attempt(store.call('stop', { key }))) === undefined) setStopping(false)
  }
  const isCutOff = useCutOff()
  const status = statusOfRun(run, isCutOff)
  const isGoing = !result && !isCutOff
  return (
    <div class="run">
      <div class="run-head">
        <button
          type="button"
          ref={line}
          class="line"
          aria-expanded={isOpen}
          onClick={() => setChosen(!isOpen)}
        >
          <Icon name="chevron" />
          <span aria-live="polite">
            <Status status={status} />
          </span>
          {result && <span class="figure">{formatDuration(result.durationMs)}</span>}
          {isGoing && <Elapsed since={run.startedAt} />}
          {run.kind !== 'run' && <span class="badge">{run.kind}</span>}
          <span class="gist">{summariseInputs(run.values)}</span>
          <span class="figure when">{formatTime(run.startedAt)}</span>
        </button>
        <Resume run={run} />
        {isGoing && <AskAgain run={run} />}
        {isGoing && (
          <button
            type="button"
            class="button acts small"
            disabled={isStopping}
            onClick={() => void stop()}
          >
            <Icon name="stop" />
            {isStopping ? 'Stopping' : 'Stop'}
          </button>
        )}
      </div>
      {isGoing && progress && <ProgressBar {...progress} />}
      {isOpen && <RunBody run={run} />}
    </div>
  )
}

/** Only the latest run of a workflow: after another, what this one kept may be out of date. */
function Resume({ run: { key, actionId, kind, steps, result } }: { run: RunView }): VNode | null {
  const store = useStore()
  const button = useSelected((state) => state.buttons.get(actionId))
  const isLatest = useSelected(
    ({ runs, drafts }) => runs.get(actionId)?.[0]?.key === key && !drafts.get(actionId)?.start,
  )
  if (!button || !isLatest || kind !== 'run' || !result?.error || steps.length === 0) return null
  return (
    <button
      type="button"
      class="button acts small"
      title="The steps that succeeded do not run again"
      onClick={() => void startRun(store, button, store.call('resume', { key }))}
    >
      <Icon name="play" />
      Resume
    </button>
  )
}

/**
 * Whether another run started after this one ended. A run that overlaps does not count, or this one
 * would fold as soon as its result comes.
 */
function hasLaterRun(state: State, { key, startedAt, result }: RunView): boolean {
  if (!result) return false
  const endedAt = startedAt + result.durationMs
  return allRuns(state).some(
    (other) => other.key !== key && other.startedAt > endedAt && !hasFieldErrors(other),
  )
}

function Elapsed({ since }: { since: number }): VNode {
  const now = useClock(100)
  return <span class="figure">{formatDuration(Math.max(0, now - since))}</span>
}

function ProgressBar({ message, current, total }: Progress): VNode {
  const hasShare = current !== undefined && total !== undefined
  return (
    <div class="progress">
      {hasShare && <progress aria-label="Progress" value={current} max={total} />}
      {current !== undefined && (
        <span class="figure">{hasShare ? `${current} of ${total}` : current}</span>
      )}
      <span>{message}</span>
    </div>
  )
}
