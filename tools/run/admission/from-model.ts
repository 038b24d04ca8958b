import type { Arg } from '../../catalog/action.js'
import { traitsOf } from '../../catalog/input-types.js'

/** As JSON writes a number. "007" and "0x10" could mean something else. */
const NUMBER = /^-?(0|[1-9]\d*)(\.\d+)?(e[+-]?\d+)?$/i
const BOOLEAN = /^(true|false)$/i

/**
 * Models and their clients often send a number, a boolean or a list as a string. This converts it
 * where the input's type leaves no doubt. Anything else stays as it is, and is refused.
 */
export function fromModel(arg: Arg, value: unknown): unknown {
  if (!arg.list) return scalarFrom(arg, value)
  const list = typeof value === 'string' ? parsed(value) : value
  return Array.isArray(list) ? list.map((item) => scalarFrom(arg, item)) : value
}

function scalarFrom(arg: Arg, value: unknown): unknown {
  const { json } = traitsOf(arg)
  if (typeof value !== 'string' || json === 'string') return value
  const text = value.trim()
  if (json === 'boolean') return BOOLEAN.test(text) ? text.toLowerCase() === 'true' : value
  return NUMBER.test(text) && Number.isFinite(Number(text)) ? Number(text) : value
}

function parsed(text: string): unknown {
  try {
    return JSON.parse(text)
  } catch {
    return undefined
  }
}
