// The browser's half of the plugin. scripts/build/browser-bundles.ts bundles it with the panel's client.
import { addCommandRows } from './command-rows.js'
import { dropSecondClicks } from './double-clicks.js'
import type { Client, Page, React } from './page.js'
import { senderOf } from './send.js'
import { addTab, type PanelClient } from './tab.js'

export function clientPlugin(react: React, page: Page, css: string, panel: PanelClient): object {
  const apply = (client: Client): void => {
    const send = senderOf(client)
    addTab(client, react, send, panel)
    addCommandRows(client, react, send)
    client.effect(() => {
      const unloaded = new AbortController()
      const style = page.createElement('style')
      style.textContent = css
      page.head.append(style)
      dropSecondClicks(page, unloaded.signal)
      return () => {
        style.remove()
        unloaded.abort()
      }
    })
  }
  return { inject: ['slots', 'connection'], apply }
}
