import { render } from 'preact'
import type { Transport } from '../protocol.js'
import { App } from './app.js'
import { dropStrayInput } from './base/stray-input.js'
import { keepViewInAddress, readAddress } from './state/address.js'
import { followHost } from './state/follow.js'
import { Store, StoreContext } from './state/store.js'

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
  if (!embedded) keepViewInAddress(store, mounted.signal)
  void followHost(store, mounted.signal)
  return () => {
    mounted.abort()
    render(null, container)
  }
}
