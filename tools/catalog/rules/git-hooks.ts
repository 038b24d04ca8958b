import { didYouMean } from '../../base/suggest.js'
import { quote } from '../../base/text.js'
import { gitHooksOf, type Action } from '../action.js'
import type { Graph } from '../graph.js'
import { traitsOf } from '../input-types.js'
import type { Problem } from '../problem.js'
import { COMPUTED, type Step } from '../step.js'
import type { ScriptRule } from './rule.js'

/** Finds settings with which the hook would always fail, and so block every commit. */
export const aHookCanRunIt: ScriptRule = ({ action }) => {
  if (gitHooksOf(action).length === 0) return []
  const { args, callers } = action
  const messages = [
    ...args
      .filter(({ required }) => required)
      .map(
        ({ name }) => `a git hook gives no inputs, but "${name}" is required. Give it a default.`,
      ),
    callers?.includes('hook') === false && '"callers" refuses every git hook. Add "hook" there.',
  ]
  return messages.flatMap((message) => (message ? { path: ['on', 'gitHook'], message } : []))
}

/** Checks each step's `staged` against the inputs of its action. */
export function stagedProblems(graph: Graph): Problem[] {
  return graph.actions.flatMap(({ source, steps = {} }) =>
    Object.entries(steps).flatMap(([stepName, step]) =>
      Object.keys(step.staged ?? {}).flatMap((name) => {
        const target = graph.find(step.uses)
        const fault = target && stagedFault(step, name, target)
        const message = `in step "${stepName}", ${quote(name)} ${fault}`
        return fault ? { file: source, path: ['steps', stepName, 'staged', name], message } : []
      }),
    ),
  )
}

function stagedFault(step: Step, name: string, { id, args }: Action): string | undefined {
  const arg = args.find((candidate) => candidate.name === name)
  if (!arg) {
    const names = args.map((each) => each.name)
    return `is not an input of ${id}.${didYouMean(name, names) || ' Declare it there.'}`
  }
  if (!arg.list || !traitsOf(arg).takesFreeText) {
    return `cannot take the staged files. In ${id}, give it type: 'path' and list: true.`
  }
  if (step.with !== COMPUTED && step.with?.[name] !== undefined) {
    return 'is in both "with" and "staged". Remove one of them.'
  }
  if ([step.staged?.[name] ?? []].flat().every((glob) => glob.startsWith('!'))) {
    return 'has only globs that exclude files. Put "**" before them.'
  }
  return undefined
}
