import type { AgentCall, AgentServer } from '../../../api/agent/agent-server.js'
import { findRoot } from '../../../catalog/find-root.js'
import type { Approver } from '../../../define/approval.js'
import { Failure } from '../../../define/failure.js'
import type { Result } from '../../../define/result.js'
import { confinementOf } from './confinement.js'
import type { Agent, Host } from './host.js'

const OWN_SECRETS = ['DEEPSEEK_API_KEY']

interface HarnessCall extends Pick<
  AgentCall,
  'readInputs' | 'onInputFault' | 'onEvent' | 'resume' | 'canAsk'
> {
  /** A tool name from a model, an id from a person. */
  name: string
  args?: unknown
  caller: 'agent' | 'panel'
  agent: Agent | undefined
  signal: AbortSignal
  approve: Approver | undefined
}

/** Every call from Harness: in the conversation's workspace, and under its sandbox mode. */
export async function callFrom(
  host: Host,
  server: AgentServer,
  call: HarnessCall,
): Promise<Result> {
  const { name, args, caller, agent, ...options } = call
  const sessionId = agent?.session.header.id ?? 'harness'
  let confine
  try {
    requireWorkspace(server.root, agent)
    confine = await confinementOf(host, server.root, agent)
  } catch (error) {
    return server.refuse({ id: name, caller, sessionId }, error)
  }
  return server.call(name, args, {
    ...options,
    sessionId,
    caller,
    confine,
    ownSecrets: OWN_SECRETS,
  })
}

/** One web process serves many workspaces, and shows a mounted tool in all of them. */
export function requireWorkspace(root: string, agent: Agent | undefined): void {
  if (isInWorkspace(root, agent)) return
  const workspace = agent?.session.header.cwd
  throw new Failure(
    'DENIED',
    `These actions belong to ${root}, and this conversation works in ${workspace}. ` +
      'Do without them here, or start a conversation in that repository.',
  )
}

export function isInWorkspace(root: string, agent: Agent | undefined): boolean {
  const workspace = agent?.session.header.cwd
  return workspace === undefined || rootOf(workspace) === root
}

function rootOf(workspace: string): string | undefined {
  try {
    return findRoot(workspace)
  } catch {
    return undefined
  }
}
