import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import type { HistoryEntry } from '../../protocol.js'
import { count, formatDuration, formatTime, summariseInputs } from '../base/format.js'
import { Data } from '../parts/data.js'
import { ErrorMessage } from '../parts/error-message.js'
import { Icon, Status } from '../parts/icons.js'
import { Part } from '../parts/part.js'
import { StoredLog } from '../parts/stored-log.js'
import { statusOfEntry } from '../state/run-status.js'
import { useCutOff, useSelected } from '../state/store.js'
import { RunAgain } from './run-again.js'

interface Props {
  entry: HistoryEntry
  /** It is shown inside the run that started it. */
  isNested?: boolean
}

export function HistoryRow({ entry, isNested }: Props): VNode {
  const [isOpen, setOpen] = useState(false)
  const button = useSelected((state) => state.buttons.get(entry.actionId))
  const isCutOff = useCutOff()
  const label = button?.label ?? entry.actionId
  const canRepeat = button && !entry.isAboutService
  return (
    <li class="past">
      <div class="run-head">
        <button type="button" class="line" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
          <Icon name="chevron" />
          <Status status={statusOfEntry(entry, isCutOff)} />
          <span class="subject">{isNested && entry.step ? entry.step : label}</span>
          {entry.environment && <span class="badge warning environment">{entry.environment}</span>}
          <span class="gist">{summariseInputs(entry.inputs)}</span>
          <span class={entry.caller === 'agent' ? 'badge accent' : 'badge'}>{entry.caller}</span>
          <span class="figure took">
            {entry.durationMs !== null && formatDuration(entry.durationMs)}
          </span>
          <span class="figure when">{formatTime(entry.startedAt)}</span>
        </button>
        {!isNested && (
          <div class="again">{canRepeat && <RunAgain button={button} entry={entry} />}</div>
        )}
      </div>
      {isOpen && (
        <div class="run-body">
          <Details entry={entry} />
          {canRepeat && isResumable(entry) && (
            <p class="choices hint">
              <RunAgain button={button} entry={entry} resumes /> The steps that succeeded do not run
              again.
            </p>
          )}
        </div>
      )}
    </li>
  )
}

function isResumable({ status, parentRunId, children }: HistoryEntry): boolean {
  const hasStopped = status === 'failed' || status === 'never ended'
  return hasStopped && !parentRunId && children.some(({ step }) => step !== null)
}

function Why({ entry }: Props): VNode | null {
  const waits = useSelected(({ requests }) =>
    requests.some((it) => it.requestId === entry.requestId),
  )
  const status = statusOfEntry(entry, false)
  if (status === 'requested') {
    const now = waits ? 'It waits for a person to approve it' : 'It no longer waits'
    return <p class="muted">An agent asked for this. {now}.</p>
  }
  if (status === 'declined') return <p class="muted">The answer was no, so it did not go on.</p>
  return entry.errorCode ? <ErrorMessage runId={entry.runId} /> : null
}

function Details({ entry }: Props): VNode {
  const { runId, user, approvedBy, errorCode, inputs, status, children, earlierChildren } = entry
  const facts = [
    runId,
    formatTime(entry.startedAt),
    user && `by ${user}`,
    entry.environment && `in the environment ${entry.environment}`,
    entry.requestId && `request ${entry.requestId}`,
    approvedBy && `approved by ${approvedBy}`,
    entry.deniedBy && `denied by ${entry.deniedBy}`,
    errorCode,
  ]
  return (
    <>
      <p class="hint">{facts.filter(Boolean).join(' · ')}</p>
      <Why entry={entry} />
      {summariseInputs(inputs) && (
        <Part title="Inputs">
          <Data value={inputs} />
        </Part>
      )}
      {children.length > 0 && (
        <Part title="It ran">
          {earlierChildren > 0 && (
            <p class="hint">
              {count(earlierChildren, 'earlier run')} left out. <code>.ops/ops audit {runId}</code>{' '}
              lists all.
            </p>
          )}
          <ul class="card">
            {children.map((child) => (
              <HistoryRow key={child.runId} entry={child} isNested />
            ))}
          </ul>
        </Part>
      )}
      {status !== 'refused' && <StoredLog runId={runId} isLive={status === 'running'} />}
    </>
  )
}
