// The pieces that the schemas of definitions are made from.

export interface Schema {
  /** Completes "must be ..." in the message for a value that breaks the schema. */
  hint?: string
  [keyword: string]: unknown
}

export const FLAG: Schema = { type: 'boolean', hint: 'true or false' }
export const NUMBER: Schema = { type: 'number', hint: 'a number' }
export const FUNCTION: Schema = { isFunction: true, hint: 'a function' }
export const ANY_TEXT: Schema = { type: 'string', pattern: '^[^\\0]*$', hint: 'text' }
export const TEXT: Schema = {
  ...ANY_TEXT,
  pattern: '^\\s*[^\\s\\0][^\\0]*$',
  hint: 'text that is not empty',
}

export function matching(pattern: RegExp, hint: string): Schema {
  return { type: 'string', pattern: pattern.source, hint }
}

export function oneOf(...values: string[]): Schema {
  return { enum: values, hint: `one of ${values.map((value) => `"${value}"`).join(', ')}` }
}

export function listOf(items: Schema, hint: string, minItems = 0): Schema {
  return { type: 'array', items, minItems, hint }
}

export function mapOf(values: Schema, hint: string): Schema {
  return { type: 'object', additionalProperties: values, hint }
}

export function fields(properties: Record<string, Schema>, required: string[] = []): Schema {
  const hint = `an object with ${Object.keys(properties).join(', ')}`
  return { type: 'object', properties, required, additionalProperties: false, hint }
}

/** `first` for a value of its type, else `second`. Unlike anyOf, it reports one branch's errors. */
export function either(first: Schema, second: Schema, hint = second.hint): Schema {
  return { if: { type: first.type }, then: first, else: { ...second, hint } }
}

export function wholeNumber(minimum: number, hint: string): Schema {
  // Node's timers hold no more.
  return { type: 'integer', minimum, maximum: 2 ** 31 - 1, hint }
}

export const MILLISECONDS = wholeNumber(0, 'a whole number of milliseconds, under 24 days')
export const FILES = either(listOf(TEXT, 'a list of files'), TEXT, 'a file or a list of files')
export const POSITIVE = wholeNumber(1, 'a whole number above 0')
