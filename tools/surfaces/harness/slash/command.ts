import { realpathSync } from 'node:fs'
import { join, relative } from 'node:path'
import type { AgentServer } from '../../../api/agent/agent-server.js'
import { idOfName } from '../../../api/id-of-name.js'
import { messageOf } from '../../../base/errors.js'
import { statOf, textIfThere } from '../../../base/files.js'
import { generatedActionsIfAny } from '../../../catalog/generated-catalog.js'
import { LAUNCHER } from '../../../catalog/paths.js'
import type { Result } from '../../../define/result.js'
import { askBetweenTurns } from '../plugin/approvers.js'
import { callFrom, isInWorkspace, requireWorkspace } from '../plugin/call.js'
import { resultText } from '../plugin/cards.js'
import type { Agent, CommandCall, CommandDefinition, CommandReply, Host } from '../plugin/host.js'
import { warn } from '../plugin/warn.js'
import { COMMAND_NAME, CONTINUED } from '../wire.js'
import { helpText } from './help.js'
import { runningCommands, stopCommands, type RunningCommand } from './running.js'
import { readTypedLine } from './typed-line.js'

/** A reply is stored with the conversation, and drawn whenever that opens. */
const LONGEST_REPLY = 256 * 1024

/** By the signal of the row that takes it over. */
const handedOver = new WeakMap<AbortSignal, (call: CommandCall) => Promise<CommandReply>>()

/** `/ops` lists the panel's actions, and `/ops <id> [inputs]` runs one. The model sees neither. */
export function slashCommand(
  host: Host,
  server: AgentServer,
  unloaded: AbortSignal,
): CommandDefinition {
  const start = (call: CommandCall): Promise<CommandReply> => {
    const { agent, commandId, signal, rawInput } = call
    const sessionId = agent.session.header.id
    if (rawInput.trim() === '--stop') {
      const text = stopCommands(sessionId) > 0 ? 'Stopping.' : 'No /ops run is going here.'
      return Promise.resolve({ kind: 'success', text })
    }

    const stopper = new AbortController()
    const running: RunningCommand = {
      sessionId,
      commandIds: [commandId],
      stop: () => stopper.abort(),
    }
    const reply = answer(host, server, {
      ...call,
      signal: AbortSignal.any([stopper.signal, unloaded]),
    })
      .catch((error): CommandReply => ({ kind: 'error', text: messageOf(error) }))
      .finally(() => {
        runningCommands.delete(running)
        signal.removeEventListener('abort', continueInNewRow)
      })

    // Harness ends a command's row when its page closes or reloads. The run must not end with it.
    function continueInNewRow(): void {
      const never = new AbortController().signal
      handedOver.set(never, (next) => (running.commandIds.push(next.commandId), reply))
      const line = `/${COMMAND_NAME} ${CONTINUED}`
      Promise.resolve()
        .then(() => host.get('commands')?.execute(agent, line, [], never))
        .catch(warn)
    }
    runningCommands.add(running)
    signal.addEventListener('abort', continueInNewRow)
    return reply
  }

  return {
    name: COMMAND_NAME,
    description: "List this repository's actions, or run one",
    input: { hint: '[id] [--input=value ...]' },
    handler: (call) => (handedOver.get(call.signal) ?? start)(call),
  }
}

async function answer(host: Host, server: AgentServer, call: CommandCall): Promise<CommandReply> {
  const { root } = server
  const { agent, signal, rawInput } = call
  const typed = await readTypedLine(withoutVerb(root, rawInput), folderOf(root, agent))
  if (typed.id === undefined || typed.wantsHelp) {
    requireWorkspace(root, agent)
    return { kind: 'success', text: await helpText(root, typed.id) }
  }

  const result = await callFrom(host, server, {
    name: idOfName(root, typed.id),
    readInputs: typed.readInputs,
    resume: typed.resume,
    caller: 'panel',
    agent,
    signal,
    approve: askBetweenTurns(host, agent),
  })
  const text = typed.wantsJson ? JSON.stringify(result, null, 2) : wholeText(root, result)
  return { kind: result.ok ? 'success' : 'error', text: fitted(text, result) }
}

/** Fingers that know the CLI type `run` and `list`. An action of that name comes first. */
function withoutVerb(root: string, line: string): string {
  const [verb] = /^\s*(run(?=\s|$)|list\s*$)/.exec(line) ?? []
  if (!verb) return line
  const id = idOfName(root, verb.trim())
  return generatedActionsIfAny(root).some((each) => each.id === id) ? line : line.slice(verb.length)
}

/** `""` or `"src/"`. */
function folderOf(root: string, agent: Agent): string {
  const { cwd } = agent.session.header
  const folder = cwd && isInWorkspace(root, agent) ? relative(root, realpathSync.native(cwd)) : ''
  return folder && `${folder}/`
}

/** A Result holds only the ends of a long log. */
function wholeText(root: string, result: Result): string {
  const { actionId, runId, truncated, logFile } = result
  const path = truncated && logFile ? join(root, logFile) : undefined
  const isTooLong = path !== undefined && (statOf(path)?.size ?? 0) > LONGEST_REPLY
  const logs = (path && !isTooLong && textIfThere(path)) || result.logs
  const text = resultText({ ...result, logs }) || `${actionId} succeeded.`
  return isTooLong ? `${text}\n[The whole log: ${LAUNCHER} logs ${runId}]` : text
}

function fitted(text: string, { actionId }: Result): string {
  if (text.length <= 2 * LONGEST_REPLY) return text
  const note = `[${text.length - 2 * LONGEST_REPLY} characters are left out. "${LAUNCHER} run ${actionId}" prints them all.]`
  return [text.slice(0, LONGEST_REPLY), note, text.slice(-LONGEST_REPLY)].join('\n')
}
