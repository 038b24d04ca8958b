import type { Json } from '../../base/json.js'
import { OpsError } from '../../define/ops-error.js'
import type { ErrorCode, ResultError } from '../../define/result.js'

/** What `runAction` and `confirm` throw. Left uncaught, its code and exit code become the run's. */
export class CallError extends OpsError {
  readonly code: ErrorCode

  constructor(
    { code, message, retryable }: ResultError,
    data: Json,
    readonly exitCode: number | null = null,
  ) {
    super(message, { retryable, data })
    this.code = code
  }
}
