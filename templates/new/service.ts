import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { defineAction } from 'ops-as-code'

export default defineAction({
  // People and models choose an action by its description: say what it does, then what it returns.
  description: 'Start a small web server on this machine. Returns once it accepts requests.',
  agentTool: false,
  inputs: {
    port: {
      type: 'integer',
      description: 'The port to listen on; 0 for any free one',
      default: 0,
      minimum: 0,
      maximum: 65535,
    },
  },
  // Or { port }, { url } or { command }.
  service: { ready: { log: 'Listening on' } },
  // Limits the wait until the service is ready, not how long it runs.
  timeout: 30_000,
  // For a server of your own, replace "run" with a command that stays in the foreground.
  async run({ inputs, log, signal }) {
    const server = createServer((_request, response) => response.end('ok\n'))
    await once(server.listen(inputs.port, '127.0.0.1'), 'listening')
    log(`Listening on http://127.0.0.1:${(server.address() as AddressInfo).port}`)
    await once(signal, 'abort')
    server.close()
  },
})
