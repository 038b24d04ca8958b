import type { Transport } from '../../panel/protocol.js'
import { fillSlot, type Client, type React } from './page.js'
import type { Send } from './send.js'

/** After Harness's own tabs. */
const ORDER = 50

export interface PanelClient {
  css: string
  mount(container: unknown, transport: Transport, options: { embedded: true }): () => void
}

export function addTab(client: Client, react: React, send: Send, panel: PanelClient): void {
  function OpsTab({ sessionId }: { sessionId: string }): unknown {
    const container = react.useRef(null)
    react.useEffect(() => {
      const closed = new AbortController()
      const transport = (method: string, request?: unknown): Promise<unknown> =>
        // The wait of a closed tab would hold one of the browser's six connections to dsh.
        send({ sessionId, method, request }, method === 'changes' ? closed.signal : undefined)
      const unmount = panel.mount(container.current, transport as Transport, { embedded: true })
      return () => {
        unmount()
        closed.abort()
      }
    }, [sessionId])
    return react.createElement(
      'div',
      { className: 'ops-tab' },
      react.createElement('style', null, panel.css),
      react.createElement('div', { ref: container }),
    )
  }
  fillSlot(
    client,
    { name: 'conversation.view', id: 'ops', order: ORDER, label: () => 'Ops' },
    OpsTab,
  )
}
