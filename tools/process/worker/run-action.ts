import type { Json } from '../../base/json.js'
import { OpsError } from '../../define/ops-error.js'
import type { ErrorCode, ResultError } from '../../define/result.js'
import type { Channel } from '../channel.js'
import type { CallAnswer, WorkerMessage } from '../protocol.js'

/** What `runAction` throws. Left uncaught, its code and exit code become the calling run's. */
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

/**
 * The worker sends the call to ops, which runs the other action through the same policy as any
 * call.
 */
export function createRunAction(
  channel: Channel<WorkerMessage>,
): (id: string, inputs?: object) => Promise<unknown> {
  const waiting = new Map<number, (answer: CallAnswer) => void>()
  let tickets = 0
  process.on('message', (answer: CallAnswer) => waiting.get(answer.ticket)?.(answer))

  return async (id, inputs = {}) => {
    const ticket = tickets++
    const answer = new Promise<CallAnswer>((resolve) => waiting.set(ticket, resolve))
    await channel.send({ type: 'call', ticket, id: String(id), inputs: inputs as Json })
    const { data, error, exitCode } = await answer
    waiting.delete(ticket)
    if (error) throw new CallError(error, data, exitCode)
    return data
  }
}
