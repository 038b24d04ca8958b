// The page's URL. It can show a view, and fill in forms and open one, but never starts a run.
import type { State, Store } from './store.js'

export function readAddress(): Partial<State> {
  const query = new URLSearchParams(location.search)
  const id = query.get('action')
  return {
    ...readView(),
    editor: {
      file: query.get('file') || undefined,
      selectedText: query.get('selectedText') || undefined,
    },
    revealed: id ? { id, form: {} } : null,
  }
}

/** So that Back, Forward and a reload stay within the panel, and on its view. */
export function keepViewInAddress(store: Store, signal: AbortSignal): void {
  addEventListener('popstate', () => store.update(readView()), { signal })
  const unsubscribe = store.subscribe(() => {
    const [hash, shown] = [hashOf(store.state), readView()]
    if (hash === hashOf(shown)) return
    const method = store.state.view === shown.view ? 'replaceState' : 'pushState'
    history[method](null, '', location.pathname + location.search + hash)
  })
  signal.addEventListener('abort', unsubscribe)
}

type View = Pick<State, 'view' | 'historyOf'>

function readView(): View {
  const found = /^#history(?:\/(.+))?$/.exec(location.hash)
  return { view: found ? 'history' : 'actions', historyOf: found?.[1] ?? '' }
}

function hashOf({ view, historyOf }: View): string {
  return view === 'actions' ? '' : `#history${historyOf && `/${historyOf}`}`
}
