import { quoteAll } from '../base/text.js'
import type { Arg } from './action.js'
import { traitsOf } from './input-types.js'
import type { Schema } from './schema/parts.js'

/** The type and limits of an input. */
export function valueSchema(arg: Arg): Schema {
  const one = scalarSchema(arg)
  return arg.list ? { type: 'array', hint: 'a list', items: one } : one
}

/**
 * True only for a value that ajv would accept. Loading ajv takes a sixth of a short run, so it is
 * left for the values that are wrong, and for a script's own patterns, which need a deadline.
 */
export function isPlainlyValid(arg: Arg, value: unknown): boolean {
  return arg.pattern === undefined && fits(valueSchema(arg), value)
}

const KEYWORDS: Record<string, (wanted: never, value: unknown) => boolean> = {
  hint: () => true,
  type: (type: string, value) => IS_OF_TYPE[type]?.(value) ?? false,
  enum: (options: unknown[], value) => options.includes(value),
  items: (one: Schema, value) => Array.from(value as unknown[]).every((item) => fits(one, item)),
  allOf: (all: Schema[], value) => all.every((each) => fits(each, value)),
  minimum: (least: number, value) => (value as number) >= least,
  maximum: (most: number, value) => (value as number) <= most,
  // A character is one or two units long.
  minLength: (least: number, value) => (value as string).length >= 2 * least - 1,
  maxLength: (most: number, value) => (value as string).length <= most,
  pattern: (pattern: string, value) => new RegExp(pattern, 'u').test(value as string),
}

const IS_OF_TYPE: Record<string, (value: unknown) => boolean> = {
  array: Array.isArray,
  boolean: (value) => typeof value === 'boolean',
  integer: Number.isInteger,
  number: Number.isFinite,
  string: (value) => typeof value === 'string',
}

/** `type` comes first in each schema, so the later keywords get what they expect. */
function fits(schema: Schema, value: unknown): boolean {
  return Object.entries(schema).every(([keyword, wanted]) =>
    KEYWORDS[keyword]?.(wanted as never, value),
  )
}

function scalarSchema(arg: Arg): Schema {
  if (arg.options) return { enum: arg.options, hint: `one of ${quoteAll(arg.options)}` }
  const { json, noun, checks } = traitsOf(arg)
  return { type: json, hint: noun, allOf: [...checks, ...bounds(arg), ...textLimits(arg)] }
}

function bounds({ minimum, maximum }: Arg): Schema[] {
  return [
    ...(minimum === undefined ? [] : [{ minimum, hint: `at least ${minimum}` }]),
    ...(maximum === undefined ? [] : [{ maximum, hint: `at most ${maximum}` }]),
  ]
}

function textLimits({ pattern, maxLength }: Arg): Schema[] {
  return [
    ...(pattern === undefined ? [] : [{ pattern, hint: `text that matches ${pattern}` }]),
    ...(maxLength === undefined ? [] : [{ maxLength, hint: `at most ${maxLength} characters` }]),
  ]
}
