import { randomUUID } from 'node:crypto'
import {
  CLIENT_CAPABILITIES_META_KEY,
  ProtocolError,
  ProtocolErrorCode,
  Server,
  type CallToolResult,
  type InputRequiredResult,
  type ServerContext,
} from '@modelcontextprotocol/server'
import type { AgentServer } from '../../api/agent/agent-server.js'
import type { Result } from '../../define/result.js'
import { mcpTool } from '../../generate/tool-formats.js'
import { askByRequest, isHeadless, offersForms } from './elicitation.js'
import { withProgress } from './progress.js'
import type { StartCall } from './running-call.js'
import { unwrapArguments } from './transport.js'
import { WaitingCalls, type ToolCall } from './waiting-calls.js'

/** This package's version, filled in by the build. */
declare const VERSION: string

/**
 * The server for one client, which counts as one conversation. It is the SDK's low-level one,
 * since the other checks arguments itself and wants its tools registered ahead.
 */
export function createConnection(agent: AgentServer, era: 'legacy' | 'modern'): Server {
  const server = new Server(
    { name: 'ops', version: VERSION },
    { capabilities: { tools: { listChanged: true } }, instructions: agent.instructions() },
  )
  const sessionId = `mcp-${randomUUID()}`
  const waiting = new WaitingCalls()

  function callTool(
    toolCall: ToolCall,
    context: ServerContext,
  ): Promise<Result | InputRequiredResult> {
    const start: StartCall = ({ signal, approve, report }) =>
      agent.call(toolCall.name, toolCall.args, {
        sessionId,
        signal,
        approve,
        showsOutputOnce: true,
        onEvent: (event) => (event.type === 'progress' ? report(event.progress) : undefined),
      })
    const { signal, envelope = {} } = context.mcpReq
    return withProgress(context, (report) => {
      if (isHeadless(context)) return start({ signal, report })
      if (era === 'legacy') {
        const canAsk = offersForms(server.getClientCapabilities())
        return start({ signal, report, approve: canAsk ? askByRequest(context) : undefined })
      }
      const canAsk = offersForms(Reflect.get(envelope, CLIENT_CAPABILITIES_META_KEY))
      return canAsk ? waiting.serve(toolCall, context, report, start) : start({ signal, report })
    })
  }

  server.setRequestHandler('tools/list', async () => ({
    tools: (await agent.tools()).map(mcpTool),
  }))
  server.setRequestHandler('tools/call', async ({ params }, context) => {
    const toolCall = { name: params.name, args: unwrapArguments(params.arguments) }
    const outcome = await callTool(toolCall, context)
    return 'resultType' in outcome ? outcome : toolResult(outcome)
  })

  // It fails only when the client has gone.
  const stopWatching = agent.onChange(() => void server.sendToolListChanged().catch(() => {}))
  server.onclose = () => {
    stopWatching()
    waiting.cancelAll()
  }
  return server
}

/** Some clients show a model only the text, and some only the structure, so both hold it all. */
function toolResult(result: Result): CallToolResult {
  if (result.error?.code === 'UNKNOWN_ACTION') {
    // The protocol makes this one an error of the request.
    const message = `UNKNOWN_ACTION: ${result.error.message}`
    throw new ProtocolError(ProtocolErrorCode.InvalidParams, message, result)
  }
  return {
    content: [{ type: 'text', text: JSON.stringify(result) }],
    structuredContent: result,
    isError: !result.ok,
  }
}
