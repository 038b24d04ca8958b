import type { AgentServer } from '../../../api/agent/agent-server.js'
import { messageOf } from '../../../base/errors.js'
import { isRecord } from '../../../base/json.js'
import { Failure } from '../../../define/failure.js'
import { isInWorkspace, requireWorkspace } from '../plugin/call.js'
import type { Host, Web } from '../plugin/host.js'
import { processWide } from '../plugin/process-wide.js'
import { warn } from '../plugin/warn.js'
import { isRunning, stopCommands } from '../slash/running.js'
import { IS_RUNNING, PING, STOP_COMMAND, type TabReply } from '../wire.js'
import { listen } from './channels.js'
import { Panels } from './panels.js'

/** One row of ops: the home patch, each `--patch` and each preset may have one. */
interface Mount {
  root: string
  isPinned: boolean
  panels: Panels
  claimRoute(): void
}

// dsh allows one route of each name.
const mounts = processWide<Mount[]>('tabs.v1', [])

/** The host's half of the Ops tab. The oldest row holds the route, and answers for all. */
export function serveTab(host: Host & Web, server: AgentServer, isPinned: boolean): void {
  let release: (() => void | Promise<void>) | undefined
  const claimRoute = (): void => {
    try {
      release ??= listen(host, (method, payload, gone) =>
        answer(host, method, payload, gone).then(
          (value): TabReply => ({ value }),
          (error): TabReply => ({ message: messageOf(error) }),
        ),
      )
    } catch (error) {
      warn(`The Ops tab cannot be served: ${messageOf(error)}`)
    }
  }

  host.effect(() => {
    const mount = { root: server.root, isPinned, panels: new Panels(host, server), claimRoute }
    mounts.push(mount)
    mounts[0]?.claimRoute()
    return async () => {
      mounts.splice(mounts.indexOf(mount), 1)
      await release?.()
      mounts[0]?.claimRoute()
      await mount.panels.close()
    }
  })
}

async function answer(
  host: Host,
  method: string,
  payload: unknown,
  gone: AbortSignal,
): Promise<unknown> {
  if (method === PING) return null
  const { sessionId, request } = isRecord(payload) ? payload : ({} as Record<string, unknown>)
  if (method === IS_RUNNING) return isRecord(request) && isRunning(sessionId, request.commandId)
  const agent = typeof sessionId === 'string' ? host.get('agents')?.get(sessionId) : undefined
  if (!agent) {
    throw new Failure('UNAVAILABLE', 'This conversation is not open in Harness. Send it a message.')
  }
  if (method === STOP_COMMAND) {
    return stopCommands(agent.session.header.id, isRecord(request) ? request.commandId : undefined)
  }
  const fitting = mounts.filter(({ root }) => isInWorkspace(root, agent))
  const mount =
    fitting.find(({ panels }) => panels.has(agent.session.header.id)) ??
    fitting.find(({ isPinned }) => isPinned) ??
    fitting[0] ??
    mounts[0]!
  requireWorkspace(mount.root, agent)
  return mount.panels.of(agent).handle(method, request, gone)
}
