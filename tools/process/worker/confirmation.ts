import { isRecord, type Json } from '../../base/json.js'
import { zx } from './shell.js'

/**
 * What a script gave as a question, fit to be sent to ops, which judges it. What is no text, such
 * as a promise, becomes null, so that nothing is lost on the way without a word.
 */
export function plainConfirmation(given: unknown): Json {
  if (typeof given === 'string' || typeof given === 'boolean') return given
  if (!isRecord(given) || given instanceof Promise) return null
  const entries = Object.entries(given).filter(([, value]) => value !== undefined)
  return Object.fromEntries(entries.map(([name, value]) => [name, textOf(value)]))
}

function textOf(value: unknown): string | null {
  if (value instanceof zx.ProcessOutput) return value.stdout
  return typeof value === 'string' ? value : null
}
