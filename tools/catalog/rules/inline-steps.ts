import { didYouMean } from '../../base/suggest.js'
import { inlineAction, isInline } from '../inline-steps.js'
import { matrixFault } from '../matrix.js'
import { matrixVariable } from '../names.js'
import type { Finding } from '../problem.js'
import { COMPUTED, type Step } from '../step.js'
import { placeholdersAreInputs, variablesHaveNames } from './body.js'
import type { ScriptRule } from './rule.js'

const BODIES = ['uses', 'command', 'run'] as const

export const stepsHaveOneBody: ScriptRule = ({ definition: { steps = {} } }) =>
  Object.entries(steps).flatMap(([name, step]): Finding[] => {
    const at = (field: string, message: string): Finding => ({
      path: ['steps', name, field],
      message: `step "${name}" ${message}`,
    })
    const [first, second] = BODIES.filter((field) => step[field] !== undefined)
    if (!first) return [at('uses', 'has no "uses", "command" or "run". Add one of them.')]
    if (second) return [at(second, `has both "${first}" and "${second}". Keep one of them.`)]
    if (first !== 'uses') {
      return step.with ? [at('with', 'has the inputs of its workflow. Remove "with".')] : []
    }
    return (['cwd', 'env'] as const)
      .filter((field) => step[field] !== undefined)
      .map((field) => at(field, `uses an action, which has its own "${field}". Set it there.`))
  })

/** The checks of an action's own `command` and `env`, for each inline step. */
export const inlineStepsAreSound: ScriptRule = (script) =>
  Object.entries(script.action.steps ?? {})
    .filter(([, step]) => isInline(step))
    .flatMap(([name, step]) => {
      const action = inlineAction(script.action, name, step)
      const findings = [placeholdersAreInputs, variablesHaveNames].flatMap((rule) =>
        rule({ ...script, action }),
      )
      return [...findings, ...matrixPlaceholders(step)].map((finding) => ({
        ...finding,
        path: ['steps', name, ...finding.path],
      }))
    })

export const matricesAreSound: ScriptRule = ({ action: { steps = {} } }) =>
  Object.entries(steps).flatMap(([name, { matrix }]) => {
    const fault = matrix && matrix !== COMPUTED && matrixFault(matrix)
    if (!fault) return []
    const message = `the matrix of step "${name}" ${fault.message}`
    return { ...fault, path: ['steps', name, 'matrix'], message }
  })

function matrixPlaceholders({ matrix, command = '', cwd = '', env = {} }: Step): Finding[] {
  const keys = matrix === COMPUTED ? undefined : Object.keys(matrix ?? {})
  const texts = { command: [command].flat(), cwd: [cwd], env: Object.values(env) }
  return Object.entries(texts).flatMap(([field, all]) =>
    all.flatMap((text) =>
      [...text.matchAll(/\$\{matrix\.(\w+)\}/g)].flatMap(([placeholder, key = '']) => {
        const isSpliced =
          field === 'command' && (typeof command === 'string' || text !== placeholder)
        if (isSpliced) {
          const fix = `Write "$${matrixVariable(key)}" in a string, or give it an element of its own in a list.`
          return { path: [field], message: `${placeholder} is not spliced into a command. ${fix}` }
        }
        if (!keys || keys.includes(key)) return []
        const fix = didYouMean(key, keys) || ' Add it to "matrix".'
        return { path: [field], message: `${placeholder} names no list of the matrix.${fix}` }
      }),
    ),
  )
}
