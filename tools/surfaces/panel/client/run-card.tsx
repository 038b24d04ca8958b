import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import type { Progress } from '../../../define/context.js'
import type { RunView } from '../protocol.js'
import { formatDuration, formatTime, statusOfError, summariseInputs } from './format.js'
import { useClock } from './hooks.js'
import { Icon, Status } from './icons.js'
import { RunBody } from './run-body.js'
import { useSelected, useStore, type State } from './store.js'
import { hasFieldErrors } from './use-form.js'

export function RunCard({ run }: { run: RunView }): VNode {
  const store = useStore()
  const { key, result, progress } = run
  const isEarlier = useSelected((state) => hasLaterRun(state, run))
  const [chosen, setChosen] = useState<boolean>()
  const [isStopping, setStopping] = useState(false)
  const isOpen = chosen ?? !isEarlier
  const stop = async (): Promise<void> => {
    setStopping(true)
    if ((await store.attempt(store.call('stop', { key }))) === undefined) setStopping(false)
  }
  const status = statusOf(run)
  return (
    <div class="run">
      <div class="run-head">
        <button
          type="button"
          class="line"
          aria-expanded={isOpen}
          onClick={() => setChosen(!isOpen)}
        >
          <Icon name="chevron" />
          <span aria-live="polite">
            <Status status={status} />
          </span>
          {result ? (
            <span class="figure">{formatDuration(result.durationMs)}</span>
          ) : (
            <Elapsed since={run.startedAt} />
          )}
          <span class="gist">{summariseInputs(run.values)}</span>
          <span class="figure when">{formatTime(run.startedAt)}</span>
        </button>
        {!result && (
          <button
            type="button"
            class="button small"
            disabled={isStopping}
            onClick={() => void stop()}
          >
            <Icon name="stop" />
            {isStopping ? 'Stopping' : 'Stop'}
          </button>
        )}
      </div>
      {!result && progress && <ProgressBar {...progress} />}
      {isOpen && <RunBody run={run} />}
    </div>
  )
}

function statusOf({ result, approval }: RunView): string {
  if (!result) return approval ? 'waiting for approval' : 'running'
  return result.ok ? 'succeeded' : (statusOfError(result.error?.code) ?? 'failed')
}

/**
 * Whether another run started after this one ended. A run that overlaps does not count, or this one
 * would fold as soon as its result comes.
 */
function hasLaterRun({ runs }: State, { key, startedAt, result }: RunView): boolean {
  if (!result) return false
  const endedAt = startedAt + result.durationMs
  return [...runs.values()]
    .flat()
    .some((other) => other.key !== key && other.startedAt > endedAt && !hasFieldErrors(other))
}

function Elapsed({ since }: { since: number }): VNode {
  const isCutOff = useSelected((state) => state.outage !== null)
  const now = useClock(isCutOff ? null : 100)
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
