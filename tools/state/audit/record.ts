import type { Json } from '../../base/json.js'
import type { Caller } from '../../define/caller.js'
import { STATE_FOLDER } from '../folder.js'

/** Relative to the repository root. */
export const AUDIT_FILE = `${STATE_FOLDER}/audit.jsonl`

/** The folder in the state that holds the log's index. Readers make it again if it is gone. */
export const AUDIT_INDEX = 'audit-index'

export const NEWLINE = 0x0a

/** A question that was made while a call ran, and who said yes to it. */
export interface RecordedAnswer {
  question: string
  /** The SHA-256 of the details, as they were shown. */
  detailsHash: string | null
  approvedBy: string | null
  time: string
}

/** One line of the audit log. A field that is not optional is null where it does not apply. */
export interface AuditRecord {
  v: 1
  /** ISO 8601, in UTC. */
  time: string
  event: 'start' | 'end' | 'refused'
  runId: string
  /** Shared by a run and all that it starts. */
  traceId: string
  parentRunId: string | null
  step: string | null
  sessionId: string | null
  actionId: string
  caller: Caller
  user: string
  /** Already redacted. */
  inputs: Json
  commit: string | null
  sourceHash: string | null
  approvedBy: string | null
  confined: boolean
  ok: boolean | null
  errorCode: string | null
  durationMs: number | null
  /** Of the writer, as its own container numbers it. */
  pid: number
  /** On GitHub, where `user` is the runner's account: the login of whoever started the job. */
  actor?: string
  /** Where the environment showed a coding agent: which one. */
  agentClient?: string
  /** The environment that the run chose or inherited. */
  environment?: string
  answers?: RecordedAnswer[]
  /** On the end of a service that was asked to stop. */
  stoppedBy?: Caller
  /** On a refused request to stop a service: the run of that service. */
  stopOf?: string
  /** On a request to restart a service: the run of that service, which goes on. */
  restartOf?: string
  /** On each record of an agent's request: the refusals, and the runs that a person approved. */
  requestId?: string
  /** On those runs: the SHA-256 of what the person was shown. */
  shownHash?: string
  /** On the refusal that records a person's no to a request: how it was given, and why. */
  deniedBy?: string
  reason?: string
  /** On a run that was sent to GitHub. Its id and address there are null until it has started. */
  remote?: { runId: string | null; url: string | null }
}

/** What the caller of `appendRecord` supplies. */
export type AuditFields = Omit<AuditRecord, 'v' | 'time' | 'user' | 'commit' | 'pid' | 'actor'>
