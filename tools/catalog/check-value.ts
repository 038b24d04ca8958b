import { withinDeadline } from '../base/deadline.js'
import { didYouMean } from '../base/suggest.js'
import { quote, quoteAll } from '../base/text.js'
import type { Arg } from './action.js'
import { traitsOf } from './input-types.js'
import type { Schema } from './schema/parts.js'
import { hintOf, schemaErrors } from './validator.js'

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
