import type { ErrorCode, ResultError } from './result.js'

/** An expected failure inside ops. Users see its message and its code, never its stack. */
export class Failure extends Error {
  constructor(
    readonly code: ErrorCode,
    message: string,
    readonly retryable = false,
  ) {
    super(message)
  }

  toResultError(): ResultError {
    return { code: this.code, message: this.message, retryable: this.retryable }
  }
}

export const READER_CLOSED: ResultError = {
  code: 'CANCELLED',
  message: 'The run ended, since the program that read its output had closed.',
  retryable: false,
}

export const CANCELLED: ResultError = {
  code: 'CANCELLED',
  message: 'The run was cancelled. What it had done by then is not undone.',
  retryable: false,
}

export function cancelled(): Failure {
  return new Failure(CANCELLED.code, CANCELLED.message)
}
