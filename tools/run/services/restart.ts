// A call that restarts services where they are: it asks the process that holds them, and waits.
import { setTimeout as sleep } from 'node:timers/promises'
import { uptimeMs } from '../../base/clock.js'
import { environmentNamed } from '../../catalog/environments.js'
import { cancelled, Failure } from '../../define/failure.js'
import type { Result } from '../../define/result.js'
import { describeCallers } from '../../policy/gate.js'
import {
  askToRestart,
  listServices,
  readService,
  whoAskedToRestart,
  withdrawRestart,
  type ServiceRecord,
} from '../../state/services.js'
import type { ToApprove } from '../admission/approve.js'
import { questionsUpFront, type Question } from '../admission/questions.js'
import type { AdmittedCall } from '../model/call.js'
import type { Identity } from '../model/identity.js'
import { failedOutcome, resultOf, succeeded } from '../model/outcome.js'
import type { Run } from '../model/run.js'
import { record } from '../output/records.js'
import type { CallScope } from '../scope/scope.js'
import { codeHashOf } from './code-hash.js'

/** A holder looks for requests at least once a second. */
const PATIENCE_MS = 10_000

type PreparedRestart = Pick<ToApprove, 'admitted' | 'identity' | 'questions'> & {
  runner: (scope: CallScope, run: Run) => Promise<Result>
}

/** The gate has judged the action that was called at first. From here on, the call is about the service. */
export function prepareRestart(
  called: AdmittedCall,
  identity: Identity,
  service: ServiceRecord,
): PreparedRestart {
  const { root, graph } = called
  const { id, start, environment } = service
  const action = graph.find(id)
  if (!start || !action) throw cannotRestart(service)
  const { callers, confirm } = environmentNamed(called.config, environment)
  if (callers && !callers.includes(identity.caller)) {
    throw new Failure(
      'DENIED',
      `${id} runs in the environment ${environment}, so it may be restarted only from: ${describeCallers(callers)}.`,
    )
  }
  const admitted = { ...called, action: graph.inherit(action), inputs: start.inputs }
  const parts = start.isWorkflow ? partsOf(root, service) : [service]
  const questions = questionsUpFront(admitted)
  return {
    admitted,
    identity: { ...identity, actionId: id, environment },
    questions: questions.length > 0 ? questions : unseenQuestions(parts, Boolean(confirm)),
    runner: (scope, run) => restart(scope, run, service, parts),
  }
}

async function restart(
  { call }: CallScope,
  { identity: waiting, action, inputs, approvedBy, signal, emit }: Run,
  { id, runId, partOf, start }: ServiceRecord,
  parts: ServiceRecord[],
): Promise<Result> {
  const say = (text: string): void =>
    void emit({ type: 'output', stream: 'stderr', chunk: Buffer.from(`ops: ${text}\n`) })
  const identity = { ...waiting, startedAt: uptimeMs() }
  const facts = { inputs, sourceHash: null, approvedBy, confined: false, restartOf: runId }
  record(call.root, 'start', identity, facts)
  if (start?.codeHash !== codeHashOf(call, action)) {
    const fix = `For the new one, stop and start ${partOf ?? id}.`
    say(`${id} keeps the script that it was started with. ${fix}`)
  }
  let outcome = succeeded({ service: id, runId, restarted: parts.map((part) => part.id) })
  try {
    for (const part of parts) {
      say(`restarting ${part.id}.`)
      await restartOne(call.root, part, identity, signal)
    }
    say(`${id} is ready again.`)
  } catch (error) {
    outcome = failedOutcome(error)
  }
  const result = resultOf(identity, outcome)
  record(call.root, 'end', identity, facts, result)
  return result
}

/** In the order in which they started, so each comes after those that it needs. */
function partsOf(root: string, { id, pid, start }: ServiceRecord): ServiceRecord[] {
  return listServices(root).filter(
    (part) => part.partOf === id && part.pid === pid && part.start?.traceId === start?.traceId,
  )
}

/** A step's own question, or one that turns on a masked input, shows only in the earlier approval. */
function unseenQuestions(parts: ServiceRecord[], isGuarded: boolean): Question[] {
  return parts
    .filter(({ start }) => isGuarded || start?.wasApproved)
    .map(({ id }) => ({ actionId: id, key: 'restart', text: `Restart ${id}?` }))
}

async function restartOne(
  root: string,
  { id, runId, pid }: ServiceRecord,
  { caller }: Identity,
  signal: AbortSignal | undefined,
): Promise<void> {
  const before = readService(root, runId)?.restarts ?? 0
  askToRestart(root, runId, caller)
  for (const askedAt = performance.now(); ; await sleep(25)) {
    const isTaken = whoAskedToRestart(root, runId) === undefined
    const now = readService(root, runId)
    if (isTaken && now?.status === 'ready' && (now.restarts ?? 0) > before) return
    const isLate = !isTaken && performance.now() - askedAt > PATIENCE_MS
    if (now && !isLate && !signal?.aborted) continue
    withdrawRestart(root, runId)
    if (signal?.aborted) throw cancelled()
    throw now
      ? new Failure(
          'UNAVAILABLE',
          `${id} was not restarted. If the ops that holds it (process ${pid}) is suspended, let it go on.`,
        )
      : new Failure(
          'FAILED',
          `${id} ended before it was ready again. See ".ops/ops logs ${runId}".`,
        )
  }
}

function cannotRestart({ id, partOf, start }: ServiceRecord): Failure {
  const reason = start ? `${partOf} no longer uses it` : 'an older ops started it'
  return new Failure(
    'UNAVAILABLE',
    `${id} cannot be restarted, since ${reason}. Stop ${partOf ?? id}, and start it again.`,
  )
}
