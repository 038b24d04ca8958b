import type { Json } from '../base/json.js'

/** Every error code, with the exit code that the `ops` command gives for it. */
export const EXIT_CODES = {
  FAILED: 1,
  BAD_OUTPUT: 1,
  UNAVAILABLE: 1,
  UNKNOWN_ACTION: 2,
  INVALID_DEFINITION: 2,
  INVALID_INPUT: 2,
  MISSING_SECRET: 2,
  LIMIT_EXCEEDED: 2,
  DENIED: 3,
  CONFIRMATION_REQUIRED: 3,
  STALE: 3,
  LOOP_GUARD: 3,
  TIMEOUT: 124,
  CANCELLED: 130,
} as const

export type ErrorCode = keyof typeof EXIT_CODES

export interface ResultError {
  code: ErrorCode
  /** What happened, and what to do next. */
  message: string
  retryable: boolean
  /** The request that an agent's refused call has become, for a person to approve. */
  requestId?: string
}

/** How a call ended, for every caller. */
export interface Result {
  ok: boolean
  actionId: string
  runId: string
  durationMs: number
  /** Null when there is none. A failed run keeps what could be parsed. */
  data: Json
  error: ResultError | null
  /** Of the command, if one ended the run. */
  exitCode: number | null
  /** The start and the end of a long log. */
  logs: string
  /** Whether `logs` or `data` were cut. */
  truncated: boolean
  /** The whole log, relative to the root. */
  logFile: string | null
  /** Where `data` went, if it was too large for an agent. */
  dataFile: string | null
}
