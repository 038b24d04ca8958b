import { didYouMean } from '../../base/suggest.js'
import { quote } from '../../base/text.js'
import { isInline } from '../inline-steps.js'
import type { Finding } from '../problem.js'
import { ancestorsOf } from '../step.js'
import type { ScriptRule } from './rule.js'

export const stepsFormAGraph: ScriptRule = ({ action: { steps = {} }, written }) =>
  Object.entries(steps).flatMap(([name, { needs }]): Finding[] => {
    if (!/^[A-Za-z][\w-]{0,63}$/.test(name)) {
      const message = `${quote(name)} cannot name a step. Use a letter, then letters, digits, _ or -.`
      return [{ path: ['steps', name], message }]
    }
    return needs.flatMap((need, index) => {
      const path = ['steps', name, 'needs', index]
      const start = `step "${name}" needs ${quote(need)}, which`
      if (!written.has(`steps.${need}`)) {
        return {
          path,
          message: `${start} is not a step.${didYouMean(need, Object.keys(steps)) || ' Remove it.'}`,
        }
      }
      const isCycle = need === name || ancestorsOf(steps, need).has(name)
      return isCycle ? { path, message: `${start} leads back to it. Break the cycle.` } : []
    })
  })

/** On a workflow, these would not do what they seem to. Some reach its inline steps. */
export const workflowFieldsApply: ScriptRule = ({ action, written }) => {
  if (!written.has('steps')) return []
  const findings = (names: string[], warning: boolean): Finding[] =>
    names
      .filter((field) => written.has(field))
      .map((field) => ({
        path: [field],
        warning,
        message: `"${field}" does not reach the steps of a workflow. Set it on their actions.`,
      }))
  const hasInlineStep = Object.values(action.steps ?? {}).some(isInline)
  return [
    ...findings(hasInlineStep ? [] : ['cwd', 'envFile', 'calls'], true),
    ...findings(['sandbox', 'interactive'], false),
    ...findings(['outputFormat', 'stdin', 'rawOutput'], true),
  ]
}
