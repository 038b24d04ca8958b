// What a script asks of ops, which applies the same policy as to any call.
import type { Json } from '../../base/json.js'
import type { Context } from '../../define/context.js'
import { CANCELLED } from '../../define/failure.js'
import type { Channel } from '../channel.js'
import type { CallAnswer, WorkerMessage } from '../protocol.js'
import { CallError } from './call-error.js'
import { plainConfirmation } from './confirmation.js'
import type { QuestionGate } from './question-gate.js'

interface Asking {
  runAction: (id: string, inputs?: object) => Promise<unknown>
  confirm: Context<unknown>['confirm']
}

export function askOps(
  channel: Channel<WorkerMessage>,
  gate: QuestionGate,
  stopped: AbortSignal,
): Asking {
  const waiting = new Map<number, (answer: CallAnswer) => void>()
  let tickets = 0
  process.on('message', (answer: CallAnswer) => waiting.get(answer.ticket)?.(answer))
  const send = async (message: (ticket: number) => WorkerMessage): Promise<CallAnswer> => {
    const ticket = tickets++
    const answer = new Promise<CallAnswer>((resolve) => waiting.set(ticket, resolve))
    await channel.send(message(ticket))
    return answer.finally(() => waiting.delete(ticket))
  }
  stopped.addEventListener('abort', () => gate.isClosed && gate.refuse(CANCELLED))

  return {
    async runAction(id, given = {}) {
      if (gate.isClosed) await gate.opened()
      const call = { type: 'call', id: String(id), inputs: given as Json } as const
      const { data, error, exitCode } = await send((ticket) => ({ ...call, ticket }))
      if (error) throw new CallError(error, data, exitCode)
      return data
    },
    confirm: (given) =>
      gate.ask(async () => {
        const confirmation = plainConfirmation(given ?? {})
        return (await send((ticket) => ({ type: 'confirm', ticket, confirmation }))).error
      }),
  }
}
