import { traitsOf } from '../../catalog/input-types.js'
import type { InputScalar } from '../../define/inputs.js'

const BOOLEANS = new Map([
  ...['true', 'yes', '1'].map((word) => [word, true] as const),
  ...['false', 'no', '0'].map((word) => [word, false] as const),
])

export function readBoolean(text: string): boolean | undefined {
  return BOOLEANS.get(text)
}

/** A flag's or a form's text as the input's type. What does not convert stays, and is refused. */
export function fromText(input: { type: string }, text: string): InputScalar {
  const { json } = traitsOf(input)
  if (json === 'boolean') return readBoolean(text) ?? text
  if (json === 'string') return text
  const isDecimal = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i.test(text)
  return isDecimal && Number.isFinite(Number(text)) ? Number(text) : text
}
