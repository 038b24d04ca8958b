// Making a call, and all that a surface needs to ask for one and follow it.
import { messageOf } from '../base/errors.js'
import { Failure } from '../define/failure.js'
import type { Result } from '../define/result.js'
import { basicRedactor } from '../policy/grants.js'
import type { Call } from '../run/model/call.js'
import { identify } from '../run/model/identity.js'
import { failedOutcome, resultOf } from '../run/model/outcome.js'
import { saveData } from '../state/run-data.js'

export { invoke, invokeInOrder } from '../run/invoke.js'
export type { Call } from '../run/model/call.js'
export type { Host } from '../run/model/host.js'

/** For a server, where a fault in ops itself must end one call and not all of them. */
export function resultOfCrash(call: Pick<Call, 'id' | 'caller'>, error: unknown): Result {
  const message = basicRedactor().text(`ops could not finish this run: ${messageOf(error)}`)
  return resultOf(identify(call), failedOutcome(new Failure('FAILED', message)))
}

/** Moves `data` to `dataFile`, for a reader that cannot take it whole. */
export function withDataInFile(root: string, result: Result): Result {
  return { ...result, data: null, truncated: true, dataFile: saveData(root, result) }
}
