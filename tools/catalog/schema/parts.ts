// The pieces that the schemas of definitions are made from.
import type { JsonSchema } from '../../define/json-schema.js'

export interface Schema {
  /** Completes "must be ..." in the message for a value that breaks the schema. */
  hint?: string
  /** Replaces this schema in schemas/actions.schema.json, where a stored value has another form. */
  stored?: JsonSchema
  /** Keywords that are added to this schema in schemas/actions.schema.json. */
  alsoStored?: JsonSchema
  [keyword: string]: unknown
}

export const FLAG: Schema = { type: 'boolean', hint: 'true or false' }
export const NUMBER: Schema = { type: 'number', hint: 'a number' }
export const FUNCTION: Schema = { isFunction: true, hint: 'a function' }
const ANY_TEXT: Schema = { type: 'string', pattern: '^[^\\0]*$', hint: 'text' }
export const TEXT: Schema = {
  ...ANY_TEXT,
  pattern: '^\\s*[^\\s\\0][^\\0]*$',
  hint: 'text that is not empty',
}

/** A list of any texts, for `stored`. */
export const TEXTS = { type: 'array', items: { type: 'string' } }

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

/** An object with no other keys. Given its type as `Shape`, the compiler demands each of them. */
export function fields<Shape = Record<string, unknown>>(
  properties: NoInfer<Record<keyof NonNullable<Shape>, Schema>>,
  required: string[] = [],
): Schema {
  const hint = `an object with ${Object.keys(properties).join(', ')}`
  return { type: 'object', properties, required, additionalProperties: false, hint }
}

/** `first` for a value of its type, else `second`. Unlike anyOf, it reports one branch's errors. */
export function either(first: Schema, second: Schema, hint = second.hint): Schema {
  return { if: { type: first.type }, then: first, else: { ...second, hint } }
}

function wholeNumber(minimum: number, hint: string): Schema {
  // The maximum is the longest delay that Node's timers can hold.
  return {
    type: 'integer',
    minimum,
    maximum: 2 ** 31 - 1,
    hint,
    stored: { type: 'integer', minimum },
  }
}

export const MILLISECONDS = wholeNumber(0, 'a whole number of milliseconds, under 24 days')
export const FILES = either(listOf(TEXT, 'a list of files'), TEXT, 'a file or a list of files')
export const POSITIVE = wholeNumber(1, 'a whole number above 0')
export const VARIABLES = mapOf(ANY_TEXT, 'an object that maps names to texts')
export const COMMAND = either(
  listOf(ANY_TEXT, 'a list of a program and its arguments', 1),
  TEXT,
  'a line for bash, or a list of a program and its arguments',
)
