import type { VNode } from 'preact'
import { ActionList } from './actions/action-list.js'
import { Search } from './actions/search.js'
import { History } from './history/history.js'
import { Requests } from './requests/requests.js'
import { Review } from './requests/review.js'
import { Activity } from './runs/activity.js'
import { Approvals } from './runs/approval.js'
import { Services } from './runs/services.js'
import { UnlistedRuns } from './runs/unlisted-runs.js'
import { useSelected, useStore, type State } from './state/store.js'

const VIEWS: [State['view'], string][] = [
  ['actions', 'Actions'],
  ['history', 'History'],
]

export function App({ embedded }: { embedded: boolean }): VNode {
  const store = useStore()
  const catalog = useSelected((state) => state.catalog)
  const view = useSelected((state) => state.view)

  // The page around an embedded panel has landmarks of its own.
  const [Header, Main] = embedded ? (['div', 'div'] as const) : (['header', 'main'] as const)
  return (
    <div class={embedded ? 'ops-panel' : 'ops-panel standalone'}>
      <Header class="top">
        <div class="bar">
          <h1>
            <span class="logo">ops</span> {catalog?.repository}
          </h1>
          <nav>
            {VIEWS.map(([name, label]) => (
              <button
                type="button"
                aria-current={view === name ? 'page' : undefined}
                onClick={() => store.update({ view: name, historyOf: '' })}
              >
                {label}
              </button>
            ))}
          </nav>
          {view === 'actions' && <Search hasKey={!embedded} />}
        </div>
        <Notices />
      </Header>
      <Main class="content">
        {/* Hidden and not removed, so that what was unfolded survives a look at the history. */}
        <div hidden={view !== 'actions'}>
          <Requests />
          <Services />
          {catalog && <UnlistedRuns />}
          {catalog && <ActionList catalog={catalog} />}
        </div>
        {view === 'history' && <History />}
        {!catalog && <Loading />}
        <Review />
        <Approvals />
      </Main>
      <Activity setsTitle={!embedded} />
    </div>
  )
}

function Loading(): VNode | null {
  return useSelected((state) => state.outage) ? null : <p class="empty">Loading the scripts…</p>
}

function Notices(): VNode | null {
  const store = useStore()
  const outage = useSelected((state) => state.outage)
  const refusal = useSelected((state) => state.refusal)
  if (!outage && !refusal) return null
  return (
    <div class="notice" role="alert">
      <p>{outage ?? refusal}</p>
      {!outage && (
        <button type="button" class="button" onClick={() => store.update({ refusal: null })}>
          Dismiss
        </button>
      )}
    </div>
  )
}
