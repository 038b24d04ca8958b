import { withinDeadline } from '../base/deadline.js'
import { didYouMean } from '../base/suggest.js'
import { quote } from '../base/text.js'
import type { Arg } from './action.js'
import { hintOf, schemaErrors } from './validator.js'
import { valueSchema } from './value-schema.js'

const PATTERN_MS = 1000
const MOST_FAULTS = 5

/** How a value breaks the type and limits of an input, each as `must be ..., but got ...`. */
export function valueFaults(arg: Arg, value: unknown): string[] {
  const schema = valueSchema(arg)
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
