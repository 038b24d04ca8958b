import { didYouMean } from '../../base/suggest.js'
import { quote } from '../../base/text.js'
import { valueFaults } from '../check-value.js'
import { asksInRun } from '../graph.js'
import type { Finding } from '../problem.js'
import type { ScriptRule } from './rule.js'

/** A condition that no call can meet would switch the approval off in silence. */
export const confirmNamesInputs: ScriptRule = ({ action: { confirm, args }, written }) =>
  Object.entries(typeof confirm === 'object' ? (confirm.when ?? {}) : {}).flatMap(
    ([name, values]): Finding[] => {
      const path = ['confirm', 'when', name]
      const arg = args.find((candidate) => candidate.name === name)
      if (arg) {
        return values
          .flatMap((value) => valueFaults({ ...arg, list: false }, value))
          .map((fault) => ({ path, message: `a value of "${name}" in confirm.when ${fault}` }))
      }
      if (written.has(`inputs.${name}`)) return []
      const fix =
        didYouMean(
          name,
          args.map((each) => each.name),
        ) || ' Declare it under "inputs".'
      return [{ path, message: `${quote(name)} in confirm.when is not an input.${fix}` }]
    },
  )

/** Otherwise the field would take the question away, and put none in its place. */
export const inRunCanAsk: ScriptRule = ({ action, written }) => {
  if (!asksInRun(action)) return []
  const { exec, steps, service } = action
  const hasAsker = steps
    ? Object.values(steps).some(({ run, confirm }) => run ?? confirm)
    : !exec && written.has('run')
  const message = service
    ? '"inRun" does not go with "service": no one is there to ask when a service restarts. Remove one of them.'
    : `"inRun" needs ${steps ? 'a step with "run" or "confirm"' : 'a "run" that calls confirm()'}. Add that, or set confirm: true.`
  return hasAsker && !service ? [] : [{ path: ['confirm', 'inRun'], message }]
}

export const callersCanReachIt: ScriptRule = ({ action: { agentTool, callers } }) =>
  agentTool && callers && !callers.includes('agent')
    ? [
        {
          path: ['callers'],
          warning: true,
          message:
            'this agent tool refuses every agent. Add "agent" here, or set agentTool: false.',
        },
      ]
    : []

export const interactiveNeedsATerminal: ScriptRule = ({ action }) => {
  if (!action.interactive) return []
  const clashes = {
    agentTool: 'an agent has no terminal',
    panelEntry: 'the panel has no terminal',
    sandbox: 'a process with the terminal could type into it, from inside the sandbox',
  }
  return Object.entries(clashes)
    .filter(([field]) => action[field as keyof typeof clashes])
    .map(([field, reason]) => ({
      path: [field],
      message: `"${field}" does not go with "interactive": ${reason}. Remove one of them.`,
    }))
}

export const internalHasNoWayIn: ScriptRule = ({ action }) =>
  (['aliases', 'panelEntry', 'on'] as const)
    .filter((field) => action.internal && action[field])
    .map((field) => ({
      path: [field],
      message: `"${field}" does not go with "internal": only a step, needs or calls can start it. Remove one of them.`,
    }))
