import { AgentServer } from '../../../api/agent/agent-server.js'
import { serveMcp } from '../../mcp/serve.js'
import { interruptSignal } from '../interrupts.js'
import { openStore } from '../open-store.js'
import { complain } from '../output.js'

export async function mcp(options: {
  toolset?: string
  'trust-worktree'?: boolean
}): Promise<number> {
  const { toolset, 'trust-worktree': trustWorktree } = options
  const agent = new AgentServer(openStore().root, { toolset, trustWorktree })
  try {
    // A misspelt toolset stops the server now, when a client shows why it did not start.
    if (toolset !== undefined) await agent.tools()
    if (process.stdin.isTTY) {
      complain(
        'Waiting for an MCP client on stdin. To set one up, see ".ops/ops mcp install --help".',
      )
    }
    await serveMcp(agent, interruptSignal(), (error) => complain(`ops mcp: ${error.message}`))
  } finally {
    await agent.close()
  }
  return 0
}
