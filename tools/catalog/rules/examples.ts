import { didYouMean } from '../../base/suggest.js'
import { quote } from '../../base/text.js'
import type { InputValue } from '../../define/inputs.js'
import type { Arg } from '../action.js'
import { valueFaults } from '../check-value.js'
import { traitsOf } from '../input-types.js'
import { leavesTheRoot } from '../paths.js'
import type { ScriptRule } from './rule.js'

/** An example is there to be copied, so a call with its inputs must not be refused for them. */
export const examplesFitTheInputs: ScriptRule = ({
  action: { id, args, examples = [] },
  written,
}) =>
  examples.flatMap(({ description, inputs = {} }, index) => {
    const path = ['examples', index, 'inputs']
    const names = args.map(({ name }) => name)
    const faultsOf = (name: string, value: InputValue): string[] => {
      const arg = args.find((candidate) => candidate.name === name)
      if (arg) return [...valueFaults(arg, value), ...pathFaults(arg, value)]
      // An input that broke the schema is reported already.
      if (written.has(`inputs.${name}`)) return []
      return [`is not an input of ${id}.${didYouMean(name, names) || ' Remove it.'}`]
    }
    const wrong = Object.entries(inputs).flatMap(([name, value]) =>
      faultsOf(name, value).map((fault) => ({
        path: [...path, name],
        message: `in the example ${quote(description)}, ${quote(name)} ${fault}`,
      })),
    )
    const missing = args
      .filter(({ name, required }) => required && !Object.hasOwn(inputs, name))
      .map(({ name }) => ({
        path,
        message: `the example ${quote(description)} lacks "${name}", which is required. Add it to "inputs".`,
      }))
    return [...wrong, ...missing]
  })

/** Whether a path exists differs between checkouts, so only its form is judged. */
function pathFaults(arg: Arg, value: InputValue): string[] {
  if (!traitsOf(arg).isPath || arg.outside) return []
  return [value]
    .flat()
    .filter((path) => leavesTheRoot(String(path)))
    .map((path) => `must be a path from the repository's root, but ${quote(path)} leads out of it.`)
}
