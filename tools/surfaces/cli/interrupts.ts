import { Interrupt } from '../../api/events.js'
import { uptimeMs } from '../../base/clock.js'
import { passOnSuspension } from '../../process/job-control.js'

// npm and npx pass a terminal's signal on, so one Ctrl-C can arrive twice.
const SAME_KEYPRESS_MS = 500

/** Aborts on Ctrl-C or Ctrl-\, a kill or a hang-up, and when the reader of our output has gone. Ctrl-Z suspends what runs. */
export function interruptSignal(): AbortSignal {
  const interrupted = new AbortController()
  const insisted = new AbortController()
  let firstAt: number | undefined
  for (const signal of ['SIGINT', 'SIGQUIT', 'SIGTERM', 'SIGHUP'] as const) {
    process.on(signal, () => {
      firstAt ??= uptimeMs()
      if (uptimeMs() - firstAt > SAME_KEYPRESS_MS) insisted.abort()
      interrupted.abort(new Interrupt(signal === 'SIGHUP' ? 'SIGTERM' : signal, insisted.signal))
    })
  }
  passOnSuspension()
  process.stdout.once('error', () => interrupted.abort())
  return interrupted.signal
}
