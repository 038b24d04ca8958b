import type { AgentServer } from '../../../api/agent/agent-server.js'
import { allowedActions } from '../../../api/list.js'
import { messageOf } from '../../../base/errors.js'
import type { Action } from '../../../catalog/action.js'
import { readGeneratedCatalog } from '../../../catalog/generated-catalog.js'
import { oneLine } from '../../cli/output.js'
import { parseJsonInputs } from '../../cli/read-json.js'
import { askBetweenTurns } from './approvers.js'
import { callFrom, requireWorkspace } from './call.js'
import { resultText } from './cards.js'
import type { CommandCall, CommandDefinition, CommandReply, Host } from './host.js'

const LONGEST_REPLY = 32_000

/** `/ops` lists the panel's actions, and `/ops <id> [json]` runs one. The model sees neither. */
export function slashCommand(host: Host, server: AgentServer): CommandDefinition {
  return {
    name: 'ops',
    description: "List this repository's actions, or run one",
    input: { hint: '[id] [inputs as JSON]' },
    handler: (call) =>
      answer(host, server, call).catch((error) => ({ kind: 'error', text: messageOf(error) })),
  }
}

async function answer(host: Host, server: AgentServer, call: CommandCall): Promise<CommandReply> {
  const { agent, signal, rawInput } = call
  const [, typed, json = ''] = /^\s*(\S+)(.*)$/s.exec(rawInput) ?? []
  if (typed === undefined) {
    requireWorkspace(server.root, agent)
    // The generated catalog, since reading it runs no script that the model may have edited.
    const { actions } = readGeneratedCatalog(server.root)
    return { kind: 'success', text: listing(await allowedActions(server.root, actions, 'panel')) }
  }

  const result = await callFrom(host, server, {
    name: typed,
    args: await parseJsonInputs(json, 'the command'),
    caller: 'panel',
    agent,
    signal,
    approve: askBetweenTurns(host, agent),
  })
  const text = resultText(result) || `${result.actionId} succeeded.`
  const shown =
    text.length > LONGEST_REPLY
      ? `[Only the end is shown. See ".ops/ops logs ${result.runId}".]\n${text.slice(-LONGEST_REPLY)}`
      : text
  return { kind: result.ok ? 'success' : 'error', text: shown }
}

function listing(actions: Action[]): string {
  if (actions.length === 0) {
    return 'There are no actions. Add a script to .ops/, and run ".ops/ops gen".'
  }
  const lines = actions.map(({ id, args, description }) => {
    const inputs = args.map(({ name, required }) => (required ? name : `${name}?`)).join(', ')
    return oneLine(`/ops ${id}${inputs && ` {${inputs}}`} - ${description}`)
  })
  return lines.join('\n')
}
