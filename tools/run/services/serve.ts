import { setTimeout as sleep } from 'node:timers/promises'
import { afterRunning } from '../../base/clock.js'
import { anySignal } from '../../base/signals.js'
import type { Readiness } from '../../define/action.js'
import { Failure } from '../../define/failure.js'
import type { ResultError } from '../../define/result.js'
import { describeReadiness } from '../../generate/run-facts.js'
import type { RawOutcome } from '../../process/protocol.js'
import type { ProcessPlan } from '../body/process-plan.js'
import { runProcess } from '../body/run-process.js'
import { failed } from '../model/outcome.js'
import type { RunOutput } from '../output/run-output.js'
import { probeFor } from './probes.js'
import { unbuffered } from './unbuffered.js'

const LONGEST_PAUSE_MS = 250
const EXPLAIN_AFTER_MS = 10_000

/** Runs the body of a service to its end, and says on the way when it is ready. */
export async function serve(
  plan: ProcessPlan,
  ready: Readiness,
  output: RunOutput,
  onReady: () => void,
): Promise<RawOutcome> {
  const { action, timeoutMs } = plan
  const giveUp = new AbortController()
  const signal = anySignal(plan.signal, giveUp.signal)
  const probe = probeFor(ready, { ...plan, signal })
  if (await probe.isTaken?.()) {
    throw new Failure(
      'UNAVAILABLE',
      `${action.id} was not started: ${describeReadiness(ready)} already, so something else is there. ` +
        'Stop that first (".ops/ops service list" shows what ops runs), or use another port.',
    )
  }

  let isReady = false
  let obstacle = ''
  let fault: ResultError | undefined
  const fail = (error: ResultError): void => {
    if (!signal.aborted) fault = error
    giveUp.abort()
  }
  const awaited = (): string =>
    `It is ready when ${describeReadiness(ready)}${obstacle && ` (last try: ${obstacle})`}.`
  const clocks = [
    afterRunning(EXPLAIN_AFTER_MS, () =>
      output.interject(`still waiting for ${action.id}. ${awaited()}`),
    ),
  ]
  const timeOut = (): void => {
    const message = `${action.id} was not ready within ${timeoutMs} ms. ${awaited()} Read its log, or raise "timeout".`
    fail({ code: 'TIMEOUT', message, retryable: false })
  }
  if (timeoutMs > 0) clocks.push(afterRunning(timeoutMs, timeOut))

  const waitUntilReady = async (): Promise<void> => {
    for (let pause = 20; !signal.aborted; pause = Math.min(pause * 1.3, LONGEST_PAUSE_MS)) {
      const answer = await probe.check()
      if (signal.aborted) return
      if (answer === true) {
        clocks.forEach((stop) => stop())
        isReady = true
        return onReady()
      }
      obstacle = answer
      await sleep(pause, undefined, { signal }).catch(() => {})
    }
  }

  const running = runProcess({
    ...plan,
    env: unbuffered(plan.env, ready),
    timeoutMs: 0,
    signal,
    output: {
      progress: (progress) => output.progress(progress),
      write(stream, chunk) {
        if (!isReady) probe.read?.(stream, chunk)
        return output.write(stream, chunk)
      },
    },
  }).finally(() => {
    giveUp.abort()
    clocks.forEach((stop) => stop())
  })
  const waiting = waitUntilReady().catch((error: unknown) =>
    fail(error instanceof Failure ? error.toResultError() : failed(String(error))),
  )
  const [{ error, exitCode, deliberate }] = await Promise.all([running, waiting])

  if (fault) return { error: fault }
  if (isReady || error?.code === 'CANCELLED') return { error, exitCode, deliberate }
  const reason =
    error?.message ?? 'A service must stay in the foreground, and its run() must not return.'
  const message = `${action.id} ended before it was ready. ${reason}`
  return { error: { ...(error ?? failed('')), message }, exitCode, deliberate }
}
