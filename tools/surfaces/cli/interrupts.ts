import { Interrupt } from '../../api/events.js'

// npm and npx pass a terminal's signal on, so one Ctrl-C can arrive twice.
const SAME_KEYPRESS_MS = 500

/** Aborts on Ctrl-C, a kill or a hang-up, and when the reader of our output has gone. */
export function interruptSignal(): AbortSignal {
  const interrupted = new AbortController()
  const insisted = new AbortController()
  let firstAt: number | undefined
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
    process.on(signal, () => {
      firstAt ??= Date.now()
      if (Date.now() - firstAt > SAME_KEYPRESS_MS) insisted.abort()
      interrupted.abort(new Interrupt(signal === 'SIGINT' ? signal : 'SIGTERM', insisted.signal))
    })
  }
  process.stdout.once('error', () => interrupted.abort())
  return interrupted.signal
}
