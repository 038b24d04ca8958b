// The program that holds a service after its call has returned. It loads no script and judges
// nothing: it runs what it is handed, with the same redaction, log and audit records.
import type { Answer, Approver } from '../define/approval.js'
import { Failure } from '../define/failure.js'
import { takeChannel } from '../process/channel.js'
import type { Run } from './model/run.js'
import { runAction } from './run-action.js'
import {
  unpack,
  type FromSupervisor,
  type Handover,
  type ToSupervisor,
} from './services/handover.js'

const channel = takeChannel<FromSupervisor>()
const stop = new AbortController()
const questions: ((answer: Answer) => void)[] = []
let isKept = false

for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
  process.on(signal, () => stop.abort())
}
process.on('disconnect', () => setImmediate(() => isKept || stop.abort()))
process.on('message', (message: ToSupervisor) => {
  if (message.type === 'start') void supervise(message.handover)
  else if (message.type === 'answer') questions[message.ticket]?.(message.answer)
  else if (message.type === 'keep') isKept = true
  else stop.abort()
})

async function supervise(handover: Handover): Promise<void> {
  const run: Run = {
    ...handover.run,
    signal: stop.signal,
    emit: (event) => (isKept ? undefined : channel.send({ type: 'event', event })),
    onReady: (result) => void channel.send({ type: 'ready', result }),
  }
  try {
    const result = await runAction(unpack(handover, askCaller), run)
    await channel.send({ type: 'ended', result })
  } catch (error) {
    if (!(error instanceof Failure)) throw error
    await channel.send({ type: 'refused', error: error.toResultError() })
  }
}

function askCaller(...[{ signal, ...request }]: Parameters<Approver>): Promise<Answer> {
  return new Promise((resolve) => {
    if (isKept || signal?.aborted) return resolve('unavailable')
    signal?.addEventListener('abort', () => resolve('unavailable'))
    process.once('disconnect', () => resolve('unavailable'))
    void channel.send({ type: 'question', ticket: questions.push(resolve) - 1, request })
  })
}
