import { render } from 'preact'
import type { Transport } from '../protocol.js'
import { App } from './app.js'
import { dropStrayInput } from './base/stray-input.js'
import { followHost } from './state/follow.js'
import { Store, StoreContext, type State } from './state/store.js'

/**
 * Draws the panel, and gives a function that removes it. An `embedded` one is a part of another
 * page, whose address and title it leaves alone.
 */
export function mountPanel(
  container: HTMLElement,
  transport: Transport,
  { embedded = false }: { embedded?: boolean } = {},
): () => void {
  const store = new Store(transport, embedded ? {} : readAddress())
  const mounted = new AbortController()
  render(
    <StoreContext.Provider value={store}>
      <App embedded={embedded} />
    </StoreContext.Provider>,
    container,
  )
  dropStrayInput(container.querySelector('.ops-panel')!, mounted.signal)
  void followHost(store, mounted.signal)
  return () => {
    mounted.abort()
    render(null, container)
  }
}

/** Reads the page's URL, which can fill in forms and open one, but never starts a run. */
function readAddress(): Partial<State> {
  const query = new URLSearchParams(location.search)
  const id = query.get('action')
  return {
    editor: {
      file: query.get('file') || undefined,
      selectedText: query.get('selectedText') || undefined,
    },
    revealed: id ? { id, form: {} } : null,
  }
}
