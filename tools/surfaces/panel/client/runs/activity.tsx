import type { VNode } from 'preact'
import { useEffect } from 'preact/hooks'
import { StatusIcon } from '../parts/icons.js'
import { statusOfRun } from '../state/run-status.js'
import { allRuns, labelOf, useSelected, useStore, type State } from '../state/store.js'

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
  const items = itemsOf(state)
  const title = titleOf(state, items)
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
  const reveal = (id: string): Partial<State> => ({ view: 'actions', query: '', revealed: { id } })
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
        goTo: reveal(run.actionId),
      })),
    ...state.services.map(({ id, runId, state: status }) => ({
      key: runId,
      label: id,
      status: isCutOff ? 'unknown' : status,
      goTo: reveal(runId),
    })),
  ]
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
