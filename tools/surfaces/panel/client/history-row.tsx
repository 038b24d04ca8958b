import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import type { Button } from '../../../generate/emitters/panel.js'
import type { HistoryEntry } from '../protocol.js'
import { Data } from './data.js'
import { formatDuration, formatTime, statusOfError, summariseInputs } from './format.js'
import { useAnswer } from './hooks.js'
import { Icon, Status } from './icons.js'
import { Log } from './log.js'
import { runAgain } from './run-again.js'
import { Part } from './run-body.js'
import { useStore } from './store.js'

interface Props {
  entry: HistoryEntry
  /** What the panel offers, by id. */
  buttons: ReadonlyMap<string, Button>
  now: number
  /** The row is a step, which cannot be run again alone: it depends on the steps before it. */
  isNested?: boolean
}

export function HistoryRow(props: Props): VNode {
  const { entry, buttons, isNested } = props
  const store = useStore()
  const [isOpen, setOpen] = useState(false)
  const button = buttons.get(entry.actionId)
  return (
    <li class="past">
      <div class="run-head">
        <button type="button" class="line" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
          <Icon name="chevron" />
          <Status status={statusOfError(entry.errorCode) ?? entry.status} />
          <span class="subject">{button?.label ?? entry.actionId}</span>
          <span class="gist">{summariseInputs(entry.inputs)}</span>
          <span class={entry.caller === 'agent' ? 'badge accent' : 'badge'}>{entry.caller}</span>
          <span class="figure took">
            {entry.durationMs !== null && formatDuration(entry.durationMs)}
          </span>
          <span class="figure when">{formatTime(entry.startedAt)}</span>
        </button>
        {!isNested && (
          <button
            type="button"
            class={button ? 'button small' : 'button small not-offered'}
            onClick={() => button && void store.attempt(runAgain(store, button, entry))}
          >
            Run again
          </button>
        )}
      </div>
      {isOpen && <Details {...props} />}
    </li>
  )
}

function Details({ entry, buttons, now }: Props): VNode {
  const store = useStore()
  const { runId, user, errorCode, inputs, status, children } = entry
  const { value: output, problem } = useAnswer(
    () => store.call('logs', { runId }),
    [runId, status === 'running' && now],
  )
  const facts = [runId, formatTime(entry.startedAt), user && `by ${user}`, errorCode]
  return (
    <div class="run-body">
      <p class="hint">{facts.filter(Boolean).join(' · ')}</p>
      {summariseInputs(inputs) && (
        <Part title="Inputs">
          <Data value={inputs} />
        </Part>
      )}
      {children.length > 0 && (
        <Part title="It ran">
          <ul class="card">
            {children.map((child) => (
              <HistoryRow key={child.runId} entry={child} buttons={buttons} now={now} isNested />
            ))}
          </ul>
        </Part>
      )}
      <Part title="Log">
        {output && output.head + output.tail !== '' ? (
          <Log output={output} />
        ) : (
          <p class="muted">{problem ?? (output ? 'It printed nothing.' : 'Loading…')}</p>
        )}
      </Part>
    </div>
  )
}
