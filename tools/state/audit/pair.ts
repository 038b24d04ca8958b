import { recordsNewestFirst } from './read.js'
import type { AuditRecord } from './record.js'
import { isWriterAlive } from './writer-alive.js'

export type RunStatus = 'succeeded' | 'failed' | 'refused' | 'running' | 'never ended'

/** The records of one run, joined. */
export interface RecordedRun extends Omit<AuditRecord, 'v' | 'time' | 'event'> {
  status: RunStatus
  startedAt: string
  endedAt: string | null
  /** The runs that it started, oldest first. */
  children: RecordedRun[]
}

/** Every run, nested ones too, by its start. Children therefore come before their parent. */
export function* runsNewestFirst(root: string): Generator<RecordedRun> {
  for (const { run } of joinRecords(root, recordsNewestFirst(root))) yield run
}

interface Joined {
  run: RecordedRun
  /** The record that gives the run its place. */
  first: AuditRecord
}

export function* joinRecords(root: string, newestFirst: Iterable<AuditRecord>): Generator<Joined> {
  const ends = new Map<string, AuditRecord>()
  const childrenOf = new Map<string, RecordedRun[]>()
  const join = (first: AuditRecord): Joined => {
    const { runId, parentRunId } = first
    const children = childrenOf.get(runId)?.reverse() ?? []
    const run = toRun(root, first, ends.get(runId) ?? first, children)
    ends.delete(runId)
    childrenOf.delete(runId)
    if (parentRunId) {
      if (!childrenOf.has(parentRunId)) childrenOf.set(parentRunId, [])
      childrenOf.get(parentRunId)?.push(run)
    }
    return { run, first }
  }

  for (const record of newestFirst) {
    if (record.event === 'end') ends.set(record.runId, record)
    else if (record.event === 'start' || record.event === 'refused') yield join(record)
  }
  // Ends that are left over have lost their start record, to damage or to an archive.
  for (const end of ends.values()) yield join(end)
}

/** A run, then all that it started, depth first. */
export function withDescendants(run: RecordedRun): RecordedRun[] {
  return [run, ...run.children.flatMap(withDescendants)]
}

function toRun(
  root: string,
  first: AuditRecord,
  last: AuditRecord,
  children: RecordedRun[],
): RecordedRun {
  // Field by field, since a spread takes longer than parsing the line.
  return {
    runId: last.runId,
    traceId: last.traceId,
    parentRunId: last.parentRunId,
    step: last.step,
    sessionId: last.sessionId,
    actionId: last.actionId,
    caller: last.caller,
    user: last.user,
    inputs: last.inputs ?? first.inputs,
    // What was checked out when it began: a run may itself commit.
    commit: first.commit,
    sourceHash: last.sourceHash ?? first.sourceHash,
    approvedBy: last.approvedBy ?? first.approvedBy,
    confined: last.confined,
    ok: last.ok,
    errorCode: last.errorCode,
    durationMs: last.durationMs,
    pid: last.pid,
    actor: last.actor,
    agentClient: first.agentClient,
    environment: last.environment,
    answers: last.answers,
    stoppedBy: last.stoppedBy,
    stopOf: last.stopOf,
    restartOf: last.restartOf,
    requestId: last.requestId,
    shownHash: last.shownHash,
    deniedBy: last.deniedBy,
    reason: last.reason,
    remote: last.remote,
    status: statusOf(root, last),
    startedAt: first.time,
    endedAt: last.event === 'start' ? null : last.time,
    children,
  }
}

function statusOf(root: string, last: AuditRecord): RunStatus {
  if (last.event === 'start') return isWriterAlive(root, last) ? 'running' : 'never ended'
  if (last.event === 'refused') return 'refused'
  return last.ok ? 'succeeded' : 'failed'
}
