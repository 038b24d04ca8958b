import { uptimeMs } from '../../base/clock.js'
import { idFromTyped } from '../../catalog/names.js'
import type { Caller } from '../../define/caller.js'
import { inheritCaller, parentRunOf } from '../../policy/lineage.js'
import { agentClientOf } from '../../process/agent-shell.js'
import { newRunId } from '../../state/run-id.js'
import type { Call } from './call.js'

/** What the audit records say of a run, whether it starts or is refused. */
export interface Identity {
  readonly runId: string
  readonly actionId: string
  readonly caller: Caller
  readonly traceId: string
  readonly sessionId: string | null
  /** The coding agent whose variables ops was started with. */
  readonly agentClient?: string
  /** The agent's request that it belongs to, and the hash of what its approver saw. */
  readonly requestId?: string
  readonly shownHash?: string
  readonly parentRunId: string | null
  readonly step: string | null
  /** The one that it has chosen, or inherited from the run that started it. */
  readonly environment?: string
  /** How many runs it is nested in. */
  readonly depth: number
  /** By `uptimeMs()`. */
  readonly startedAt: number
}

/** An ops that a script starts continues the trace of that script's run. */
export function identify({
  id,
  caller,
  sessionId,
  approved,
}: Pick<Call, 'id' | 'caller' | 'sessionId' | 'approved'>): Identity {
  const parent = parentRunOf(process.env)
  const runId = newRunId()
  return {
    runId,
    actionId: idFromTyped(id),
    caller: inheritCaller(caller, parent),
    traceId: parent?.traceId ?? runId,
    sessionId: sessionId ?? parent?.sessionId ?? null,
    agentClient: agentClientOf(process.env),
    parentRunId: parent?.runId ?? null,
    step: null,
    depth: parent ? parent.depth + 1 : 0,
    startedAt: uptimeMs(),
    ...approved?.trail,
  }
}

export function identifyChild(parent: Identity, id: string, step: string | null = null): Identity {
  return {
    ...parent,
    runId: newRunId(),
    actionId: step === null ? idFromTyped(id) : id,
    parentRunId: parent.runId,
    step,
    depth: parent.depth + 1,
    startedAt: uptimeMs(),
  }
}
