import { withinDeadline } from '../base/deadline.js'
import { didYouMean } from '../base/suggest.js'
import { quote, quoteAll } from '../base/text.js'
import type { Arg } from './action.js'
import { hintOf, schemaErrors, type Schema } from './validator.js'

const PATTERN_MS = 1000
const MOST_FAULTS = 5

/** How a value breaks the type and limits of an input, each as `must be ..., but got ...`. */
export function valueFaults(arg: Arg, value: unknown): string[] {
  const one = scalarSchema(arg)
  const schema = arg.list ? { type: 'array', hint: 'a list', items: one } : one
  const check = (): ReturnType<typeof schemaErrors> => schemaErrors(schema, value)
  const errors = arg.pattern === undefined ? check() : withinDeadline(PATTERN_MS, check)
  if (!errors) return [`takes too long to match against ${arg.pattern}. Give a shorter value.`]

  const faults = errors.map((error) => {
    if (Array.isArray(error.data) && error.instancePath === '') {
      return 'takes one value, not several.'
    }
    const nearest = typeof error.data === 'string' ? didYouMean(error.data, arg.options ?? []) : ''
    return `must be ${hintOf(error)}, but got ${quote(error.data)}.${nearest}`
  })
  return [...new Set(faults)].slice(0, MOST_FAULTS)
}

function scalarSchema(arg: Arg): Schema {
  switch (arg.type) {
    case 'boolean':
      return { type: 'boolean', hint: 'true or false' }
    case 'choice':
      return { enum: arg.options, hint: `one of ${quoteAll(arg.options ?? [])}` }
    case 'integer':
      return { type: 'integer', hint: 'a whole number', allOf: [SAFE_INTEGER, ...bounds(arg)] }
    case 'number':
      return { type: 'number', hint: 'a number', allOf: [{}, ...bounds(arg)] }
    case 'path':
      return { type: 'string', minLength: 1, hint: 'a path', allOf: [NO_NUL] }
    case 'text':
      return { type: 'string', hint: 'text', allOf: [NO_NUL, ...textLimits(arg)] }
    case 'string':
      return {
        type: 'string',
        hint: 'text',
        allOf: [NO_NUL, ONE_LINE, NO_DASH, ...textLimits(arg)],
      }
  }
}

const NO_NUL = { pattern: '^[^\\0]*$', hint: 'free of NUL characters' }
const ONE_LINE = { pattern: '^[^\\r\\n]*$', hint: 'one line' }
const NO_DASH = {
  pattern: '^(?!-)',
  hint: 'text that does not start with "-" (a command would read it as an option)',
}
const SAFE_INTEGER = {
  minimum: Number.MIN_SAFE_INTEGER,
  maximum: Number.MAX_SAFE_INTEGER,
  hint: 'a whole number small enough to hold exactly',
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
