import { serveStdio } from '@modelcontextprotocol/server/stdio'
import type { AgentServer } from '../../api/agent/agent-server.js'
import { createConnection } from './connection.js'
import { LenientTransport } from './transport.js'

/** Serves on stdio until the client leaves or `signal` aborts. Either cancels every open call. */
export function serveMcp(
  agent: AgentServer,
  signal: AbortSignal,
  onerror: (error: Error) => void,
): Promise<void> {
  return new Promise((resolve) => {
    const transport = new LenientTransport(resolve)
    const serving = serveStdio(({ era }) => createConnection(agent, era), { transport, onerror })
    signal.addEventListener('abort', () => void serving.close())
  })
}
