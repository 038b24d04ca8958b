import { randomBytes } from 'node:crypto'
import { once } from 'node:events'
import { createServer, type Server } from 'node:http'
import type { AddressInfo } from 'node:net'
import { basename } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { getRequestListener } from '@hono/node-server'
import { invoke } from '../../../api/invoke.js'
import { restartServices } from '../../../api/restart.js'
import { codeOf, messageOf } from '../../../base/errors.js'
import type { ScriptStore } from '../../../catalog/script-store.js'
import { Failure } from '../../../define/failure.js'
import { Panel } from '../panel.js'
import { panelApp } from './app.js'
import { followScripts } from './live-listing.js'

const LOOPBACK = '127.0.0.1'
const TOKEN_BYTES = 24
const LAST_ANSWER_MS = 100

export interface PanelServer {
  /** With the token. */
  url: string
  panel: Panel
  /** Stops the runs, then the server. */
  close(reason?: unknown): Promise<void>
}

export async function servePanel(store: ScriptStore, port: number): Promise<PanelServer> {
  const server = await listen(port)
  const scripts = followScripts(
    store,
    () => panel.catalogChanged(),
    () => panel.isWatched,
  )
  const panel: Panel = new Panel({
    root: store.root,
    listing: scripts.latest,
    takesRequests: true,
    invoke: ({ approve, ...call }) => invoke(store, { ...call, caller: 'panel' }, { approve }),
    async restart(name, { approve, ...following }) {
      const actor = { caller: 'panel', sessionId: null } as const
      const request = { ...following, name, actor, caller: actor.caller }
      return (await restartServices(store, request, { approve }))[0]!
    },
  })
  const token = randomBytes(TOKEN_BYTES).toString('hex')
  const answer = getRequestListener(panelApp(panel, token, basename(store.root)).fetch)
  server.on('request', (request, response) => void answer(request, response))

  return {
    url: `http://${LOOPBACK}:${(server.address() as AddressInfo).port}/?token=${token}`,
    panel,
    async close(reason) {
      await panel.close(reason)
      // Gives an open page time to hear how its runs ended.
      await sleep(LAST_ANSWER_MS)
      server.close()
      server.closeAllConnections()
      await scripts.stop()
    },
  }
}

async function listen(port: number): Promise<Server> {
  const server = createServer().listen(port, LOOPBACK)
  try {
    await once(server, 'listening')
    return server
  } catch (error) {
    const cause =
      codeOf(error) === 'EADDRINUSE' ? 'is already in use' : `cannot be used (${messageOf(error)})`
    throw new Failure(
      'UNAVAILABLE',
      `Port ${port} ${cause}. Give another with --port, or leave that out for any free one.`,
    )
  }
}
