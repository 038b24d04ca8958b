import type { Result } from '../../define/result.js'
import { saveData } from '../../state/run-data.js'

// Under 32 KB however it is counted, with room for a client's own wrapping.
const MOST_BYTES = 31_000
const MESSAGE_BYTES = 6000
const FEWEST_LOG_BYTES = 1000

/** Makes a Result small enough for a model: the logs are cut first, then `data` moves to a file. */
export function fitForAgent(root: string, whole: Result): Result {
  if (sizeOf(whole) <= MOST_BYTES) return whole
  const error = whole.error && {
    ...whole.error,
    message: shorten(whole.error.message, MESSAGE_BYTES),
  }
  let result = { ...whole, error, logs: '', truncated: true }
  if (sizeOf(result) + Math.min(sizeOf(whole.logs), FEWEST_LOG_BYTES) > MOST_BYTES) {
    result = { ...result, data: null, dataFile: saveData(root, whole) }
  }
  return { ...result, logs: shorten(whole.logs, MOST_BYTES - sizeOf(result)) }
}

/** Keeps the start and the end. Measured as JSON, where one character can take six bytes. */
function shorten(text: string, bytes: number): string {
  let shortened = text
  for (let keep = Math.min(text.length, bytes); sizeOf(shortened) > bytes && keep > 0;) {
    keep = Math.floor(keep * 0.9)
    const start = text.slice(0, keep / 3).replace(/[\ud800-\udbff]$/, '')
    const end = text.slice(text.length - (keep * 2) / 3).replace(/^[\udc00-\udfff]/, '')
    shortened = `${start}\n[... left out ...]\n${end}`
  }
  return shortened
}

function sizeOf(value: unknown): number {
  return Buffer.byteLength(JSON.stringify(value))
}
