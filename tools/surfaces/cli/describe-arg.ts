import type { Action } from '../../catalog/action.js'
import { environmentInput } from '../../catalog/environments.js'
import { isSwitch } from '../../catalog/input-types.js'
import { flagName } from '../../catalog/names.js'
import { environmentFacts } from '../../generate/environment-facts.js'
import { oneLine } from './output.js'

/** Rows of flag and meaning, for `ops show` and `ops run --help`. */
export function argRows(action: Action): [string, string][] {
  return action.args.map((arg) => {
    const value = isSwitch(arg) ? '' : `=<${arg.options?.join('|') ?? arg.type}>`
    const facts = [
      arg.positional && `or as ${arg.list ? 'bare words' : 'a bare word'}`,
      ...(arg === environmentInput(action) ? environmentFacts(action) : []),
      arg.required && 'required',
      arg.default !== null && `default ${JSON.stringify(arg.default)}`,
      arg.list && (arg.rest ? 'repeat it, or give the values after --' : 'repeat it for more'),
      arg.minimum !== undefined && `at least ${arg.minimum}`,
      arg.maximum !== undefined && `at most ${arg.maximum}`,
      arg.maxLength !== undefined && `at most ${arg.maxLength} characters`,
      arg.pattern !== undefined && `matches ${arg.pattern}`,
      arg.exists && 'must exist',
      arg.outside && 'may be outside the repository',
    ].filter(Boolean)
    const meaning = facts.length > 0 ? `${arg.description} (${facts.join('; ')})` : arg.description
    return [oneLine(`--${flagName(arg.name)}${value}`), oneLine(meaning)]
  })
}
