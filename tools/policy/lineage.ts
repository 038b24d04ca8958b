import { isRecord } from '../base/json.js'
import { CALLERS, type Caller } from '../define/caller.js'
import { Failure } from '../define/failure.js'
import { agentShellMarker } from '../process/agent-shell.js'
import type { Environment } from '../process/tree.js'

/** Tells an ops that a script starts which run it is part of. */
export const PARENT_VARIABLE = 'OPS_PARENT_RUN'

export interface ParentRun {
  caller: Caller
  runId: string
  traceId: string
  sessionId: string | null
  /** How many runs it is nested in. */
  depth: number
  environment?: string
  /** The `exclusive` locks that it and the runs around it hold. */
  locks?: readonly string[]
}

export function parentRunOf(env: Environment): ParentRun | undefined {
  const text = env[PARENT_VARIABLE]
  if (!text) return undefined
  try {
    const parent: unknown = JSON.parse(text)
    if (
      isRecord(parent) &&
      CALLERS.includes(parent.caller as Caller) &&
      Number.isInteger(parent.depth)
    ) {
      return parent as unknown as ParentRun
    }
  } catch {
    // Refused below.
  }
  throw new Failure('DENIED', `${PARENT_VARIABLE} is set, but not by ops. Unset it.`)
}

/**
 * A nested ops is the caller of the run around it. But an agent's way in is always an agent's,
 * and a commit is checked in the same way whoever makes it.
 */
export function inheritCaller(own: Caller, parent: ParentRun | undefined): Caller {
  return own === 'agent' || own === 'hook' ? own : (parent?.caller ?? own)
}

export interface Actor {
  caller: Caller
  /** The conversation that it acts in, if any. */
  sessionId: string | null
}

/** Who has typed this command: a person, an agent, or the run of another caller. */
export function actorInShell(env: Environment): Actor {
  const parent = parentRunOf(env)
  if (parent?.caller === 'agent') return { caller: 'agent', sessionId: parent.sessionId }
  if (env.OPS_SESSION) return { caller: 'agent', sessionId: env.OPS_SESSION }
  return { caller: inheritCaller('cli', parent), sessionId: null }
}

/** Does what this command prints go to a model: in an agent's shell, or within an agent's run? */
export function isAgentReading(env: Environment): boolean {
  return agentShellMarker(env) !== undefined || actorInShell(env).caller === 'agent'
}
