import type { Json } from '../../base/json.js'
import { EXIT_CODES, type ResultError } from '../../define/result.js'
import type { StepResult } from '../../define/workflow.js'
import { failedOutcome } from '../model/outcome.js'

export interface StepEnd extends StepResult<Json> {
  error?: ResultError
  exitCode?: number | null
  durationMs?: number
  logFile?: string | null
  note?: string
}

export const STEP_CANCELLED: StepEnd = { status: 'cancelled', data: null }

export function skipped(note: string): StepEnd {
  return { status: 'skipped', data: null, note }
}

export function endOf({ data, error }: { data: Json; error: ResultError | null }): StepEnd {
  if (!error) return { status: 'succeeded', data }
  return { status: error.code === 'CANCELLED' ? 'cancelled' : 'failed', data, error }
}

export function endOfThrow(error: unknown): StepEnd {
  return endOf(failedOutcome(error))
}

export function isRefusal(error: ResultError | undefined): boolean {
  return EXIT_CODES[error?.code ?? 'FAILED'] === EXIT_CODES.DENIED
}

/** One error for several. A refusal among them gives its code. */
export function joinErrors(errors: readonly ResultError[], message: string): ResultError {
  return {
    code: errors.find(isRefusal)?.code ?? 'FAILED',
    message,
    retryable: errors.every(({ retryable }) => retryable),
  }
}
