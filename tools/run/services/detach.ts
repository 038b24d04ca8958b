import { spawn } from 'node:child_process'
import { anySignal } from '../../base/signals.js'
import type { ApprovalRequest } from '../../define/approval.js'
import { cancelled, Failure } from '../../define/failure.js'
import type { Result } from '../../define/result.js'
import { withoutSecrets } from '../../policy/secrets.js'
import { distFile } from '../../process/installation.js'
import type { Run } from '../model/run.js'
import type { CallScope } from '../scope/scope.js'
import { pack, type FromSupervisor, type ToSupervisor } from './handover.js'

/** Runs an action in a supervisor that outlives this process. Resolves once it is ready. */
export async function runDetached(scope: CallScope, run: Run): Promise<Result> {
  const { host } = scope
  const handover = await pack(scope, run)
  if (run.signal?.aborted) throw cancelled()
  const supervisor = spawn(process.execPath, [distFile('supervisor.js')], {
    cwd: '/',
    env: withoutSecrets(process.env),
    detached: true,
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    serialization: 'advanced',
  })
  const send = (message: ToSupervisor): Promise<unknown> =>
    new Promise((resolve) => supervisor.send(message, resolve))
  const cancel = (): void => void send({ type: 'cancel' })
  const over = new AbortController()
  const ask = async (ticket: number, request: ApprovalRequest): Promise<void> => {
    const signal = anySignal(over.signal, run.signal)
    const answer = (await host.approve?.({ ...request, signal })) ?? 'unavailable'
    await send({ type: 'answer', ticket, answer })
  }

  try {
    return await new Promise<Result>((resolve, reject) => {
      const gone = (): void =>
        reject(
          new Failure(
            'UNAVAILABLE',
            `The supervisor of ${run.action.id} ended before it was ready. Start it again.`,
          ),
        )
      supervisor.on('error', gone).on('disconnect', () => setImmediate(gone))
      supervisor.on('message', (message: FromSupervisor) => {
        if (over.signal.aborted) return
        if (message.type === 'event') void run.emit(message.event)
        else if (message.type === 'question') ask(message.ticket, message.request).catch(reject)
        else if (message.type === 'refused') {
          reject(new Failure(message.error.code, message.error.message))
        } else if (message.type === 'ended') resolve(message.result)
        else if (!run.signal?.aborted) {
          void send({ type: 'keep' }).then(() => resolve(message.result))
        }
      })
      void send({ type: 'start', handover })
      run.signal?.addEventListener('abort', cancel)
    })
  } finally {
    over.abort()
    run.signal?.removeEventListener('abort', cancel)
    if (supervisor.connected) supervisor.disconnect()
    supervisor.unref()
  }
}
