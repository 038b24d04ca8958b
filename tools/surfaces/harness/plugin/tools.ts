import type { AgentServer } from '../../../api/agent/agent-server.js'
import { messageOf } from '../../../base/errors.js'
import { type DescribedTool } from '../../../generate/tool-formats.js'
import { askDuringTurn, hasAnswerer } from './approvers.js'
import { callFrom } from './call.js'
import { callCard, resultCard } from './cards.js'
import type { Host, ToolDefinition } from './host.js'
import { warn } from './warn.js'

/** Registers the tools, and again after each `ops gen`. A damaged catalog keeps the last ones. */
export async function offerTools(host: Host, server: AgentServer): Promise<void> {
  let registered: (() => void)[] = []
  let unloaded = false
  const replace = (tools: DescribedTool[]): void => {
    if (unloaded) return
    // In one tick, so that no request to the model sees half of them.
    for (const dispose of registered) dispose()
    registered = tools.flatMap((tool) => register(host, toolDefinition(host, server, tool)))
  }

  // One at a time, or a slow reading could replace a newer one.
  let latest = Promise.resolve()
  const refresh = (): Promise<void> =>
    (latest = latest
      .then(() => server.tools())
      .then(replace)
      .catch(warn))

  host.effect(() => {
    const stop = server.onChange(() => void refresh())
    return () => {
      unloaded = true
      stop()
    }
  })
  await refresh()
}

function register(host: Host, definition: ToolDefinition): (() => void)[] {
  try {
    return [host.tools.register(definition)]
  } catch (error) {
    warn(`${definition.name} is left out: ${messageOf(error)}`)
    return []
  }
}

function toolDefinition(host: Host, server: AgentServer, tool: DescribedTool): ToolDefinition {
  const { name, description, parameters, output } = tool.spec
  return {
    name: `ops_${name}`,
    description,
    parameters,
    output: {
      schema: output,
      render: (_, value) => [{ type: 'text', text: JSON.stringify(value) }],
    },
    isConcurrencySafe: () => tool.effect === 'read',
    presentCall: (args) => callCard(tool, args),
    presentResult: (_, { content }) => resultCard(content),
    execute: (args, execution) =>
      callFrom(host, server, {
        name,
        args,
        caller: 'agent',
        agent: execution.agent,
        signal: execution.signal,
        // Asked from here and not from a hook, which another plugin's hook could skip.
        approve: askDuringTurn(host, execution),
        canAsk: () => hasAnswerer(host),
      }),
  }
}
