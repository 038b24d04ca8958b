import { setMaxListeners } from 'node:events'

/**
 * Aborts when any of them does, with that one's reason. Node may collect what `AbortSignal.any`
 * gives while only listeners hold it, and it then never aborts; here each source holds it.
 */
export function anySignal(...sources: (AbortSignal | undefined)[]): AbortSignal {
  const combined = new AbortController()
  setMaxListeners(0, combined.signal)
  for (const source of sources) {
    if (!source) continue
    if (source.aborted) combined.abort(source.reason)
    setMaxListeners(0, source)
    source.addEventListener('abort', () => combined.abort(source.reason), { once: true })
  }
  return combined.signal
}
