import { once } from 'node:events'
import { agentShellMarker } from '../../../api/actor.js'
import { findServices } from '../../../api/services.js'
import { quote } from '../../../base/text.js'
import { servePanel } from '../../panel/http/serve.js'
import { interruptSignal } from '../interrupts.js'
import { openStore } from '../open-store.js'
import { complain, count, print } from '../output.js'
import { UsageError } from '../usage-error.js'

const HIGHEST_PORT = 65_535

export async function panel(options: { port?: string; open: boolean }): Promise<number> {
  const port = readPort(options.port ?? '0')
  const interrupted = interruptSignal()
  const store = openStore()
  const server = await servePanel(store, port)
  print(server.url)
  complain('The panel is up. Whoever has that URL can run its actions as you. Ctrl-C stops it.')
  const marker = agentShellMarker(process.env)
  if (marker) {
    complain(`${marker} shows that this is an agent's shell, so this panel approves nothing.`)
  }
  if (options.open) void openBrowser(server.url)

  if (!interrupted.aborted) await once(interrupted, 'abort')
  const { running } = server.panel
  if (running > 0) complain(`Stopping ${count(running, 'run')}.`)
  await server.close(interrupted.reason)
  const services = findServices(store.root).filter(({ caller }) => caller === 'panel')
  if (services.length > 0) {
    complain(`${count(services.length, 'service')} left running. See ".ops/ops service list".`)
  }
  return 0
}

function readPort(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= HIGHEST_PORT) return Number(text)
  throw new UsageError(`--port must be a number from 0 to ${HIGHEST_PORT}, but got ${quote(text)}.`)
}

async function openBrowser(url: string): Promise<void> {
  try {
    await (await import('open')).default(url)
  } catch {
    complain('No browser could be opened. Open the URL yourself.')
  }
}
