import type { Arg } from '../catalog/action.js'
import { traitsOf } from '../catalog/input-types.js'

/** One sentence for each rule on an input's value that its JSON type and options do not state. */
export function describeLimits(arg: Arg): string[] {
  const { checksInWords } = traitsOf(arg)
  const limits = checksInWords ? [checksInWords] : []
  if (arg.outside) limits.push('Only a person may give one outside it.')
  if (arg.exists) limits.push('Must exist.')
  if (arg.minimum !== undefined) limits.push(`At least ${arg.minimum}.`)
  if (arg.maximum !== undefined) limits.push(`At most ${arg.maximum}.`)
  if (arg.maxLength !== undefined) limits.push(`At most ${arg.maxLength} characters.`)
  if (arg.pattern !== undefined) limits.push(`Must match the regular expression /${arg.pattern}/.`)
  return limits
}
