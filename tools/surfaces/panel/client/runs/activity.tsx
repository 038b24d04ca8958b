import type { VNode } from 'preact'
import { useEffect } from 'preact/hooks'
import type { HistoryEntry } from '../../protocol.js'
import { useAnswer, useClock } from '../base/hooks.js'
import { StatusIcon } from '../parts/icons.js'
import { AUDIT_REFRESH_MS } from '../state/follow.js'
import { statusOfRun } from '../state/run-status.js'
import { allRuns, labelOf, revealing, useSelected, useStore, type State } from '../state/store.js'

interface Item {
  key: string
  label: string
  status: string
  /** What shows it. */
  goTo: Partial<State>
}

const NEEDS_A_PERSON = ['requested', 'waiting for approval', 'crashed']

/** All that runs or waits, at the foot of every view. There it moves nothing when it appears. */
export function Activity({ setsTitle }: { setsTitle: boolean }): VNode | null {
  const store = useStore()
  const state = useSelected((whole) => whole)
  const own = itemsOf(state)
  const items = [...own, ...useRunsElsewhere(state)]
  const title = titleOf(state, own)
  useEffect(() => void (setsTitle && title && (document.title = title)), [setsTitle, title])
  if (items.length === 0) return null
  return (
    <section class="activity" aria-label="Running and waiting">
      {items.map(({ key, label, status, goTo }) => (
        <button
          key={key}
          type="button"
          class={NEEDS_A_PERSON.includes(status) ? 'chip urgent' : 'chip'}
          onClick={() => store.update(goTo)}
        >
          <StatusIcon status={status} />
          <span class="subject">{label}</span> <span class="muted">{status}</span>
        </button>
      ))}
    </section>
  )
}

function itemsOf(state: State): Item[] {
  const isCutOff = state.outage !== null
  return [
    ...state.requests.map((request) => ({
      key: request.requestId,
      label: labelOf(state, request.actionId),
      status: isCutOff ? 'unknown' : 'requested',
      goTo: { reviewed: request },
    })),
    ...allRuns(state)
      .filter(({ result }) => !result)
      .map((run) => ({
        key: run.key,
        label: labelOf(state, run.actionId),
        status: statusOfRun(run, isCutOff),
        goTo: revealing(run.actionId),
      })),
    ...state.services.map(({ id, runId, state: status }) => ({
      key: runId,
      label: id,
      status: isCutOff ? 'unknown' : status,
      goTo: revealing(runId),
    })),
  ]
}

/** Only the audit log knows of these. A hidden tab does not ask, so its title cannot count them. */
function useRunsElsewhere(state: State): Item[] {
  const store = useStore()
  const now = useClock(AUDIT_REFRESH_MS)
  const { value } = useAnswer(
    () => store.call('historyPage', { statuses: ['running'] }),
    [now, state.services.length],
  )
  const isShown = ({ runId, actionId, caller, requestId }: HistoryEntry): boolean =>
    state.services.some((service) => service.runId === runId || service.partOf === actionId) ||
    ((caller === 'panel' || requestId !== null) && state.runs.has(actionId))
  return (state.outage ? [] : (value?.entries ?? []))
    .filter((entry) => !entry.parentRunId && !isShown(entry))
    .map(({ runId, actionId, caller }) => ({
      key: runId,
      label: `${labelOf(state, actionId)} (${caller})`,
      status: 'running',
      goTo: { view: 'history', historyOf: actionId },
    }))
}

/** It is all that shows of a tab in the background. */
function titleOf({ catalog, outage }: State, items: Item[]): string | undefined {
  const counts = [...NEEDS_A_PERSON, 'running'].flatMap((status) => {
    const { length } = items.filter((item) => item.status === status)
    return length > 0 ? `${length} ${status}` : []
  })
  const news = outage ? ['stopped'] : counts
  return catalog ? [...news, catalog.repository, 'ops'].join(' · ') : undefined
}
