import { didYouMean } from '../../base/suggest.js'
import { quote } from '../../base/text.js'
import type { Action } from '../action.js'
import { valueFaults } from '../check-value.js'
import { environmentInput } from '../environments.js'
import { Graph } from '../graph.js'
import { isInline } from '../inline-steps.js'
import type { Finding, Problem } from '../problem.js'
import { COMPUTED, type Step } from '../step.js'
import { mayInheritEnvironment } from './environment-inputs.js'

/** Checks each step's `with` now, since a run would find a fault only on reaching that step. */
export function stepInputProblems(actions: readonly Action[]): Problem[] {
  const byId = new Map(actions.map((action) => [action.id, action]))
  const graph = new Graph(actions)
  return actions.flatMap((workflow) =>
    Object.entries(workflow.steps ?? {}).flatMap(([name, step]) => {
      const target = byId.get(step.uses)
      if (!target) return []
      const inherits = target.environments && mayInheritEnvironment(graph, workflow)
      return findings(name, step, inherits ? withOptionalEnvironment(target) : target).map(
        (finding) => ({ ...finding, file: workflow.source }),
      )
    }),
  )
}

function withOptionalEnvironment(action: Action): Action {
  const input = environmentInput(action)
  const args = action.args.map((arg) => (arg === input ? { ...arg, required: false } : arg))
  return { ...action, args }
}

function findings(stepName: string, step: Step, { id, args }: Action): Finding[] {
  if (step.with === COMPUTED) return []
  const given = step.with ?? {}
  const inMatrix = (name: string): boolean =>
    step.matrix === COMPUTED || Object.hasOwn(step.matrix ?? {}, name)
  const names = args.map(({ name }) => name)
  const wrong = Object.entries(given).flatMap(([name, value]) => {
    const arg = args.find((candidate) => candidate.name === name)
    const unknown = `is not an input of ${id}.${didYouMean(name, names) || ' Remove it.'}`
    const faults = !arg ? [unknown] : value === null ? [] : valueFaults(arg, value)
    return faults.map((fault) => ({
      path: ['steps', stepName, 'with', name],
      message: `in step "${stepName}", ${quote(name)} ${fault}`,
    }))
  })
  const missing = args
    .filter(
      ({ name, required }) => required && (given[name] ?? step.staged?.[name] ?? null) === null,
    )
    .filter(({ name }) => !inMatrix(name))
    .map(({ name }) => ({
      path: ['steps', stepName, 'with'],
      message: `step "${stepName}" lacks "${name}", which ${id} requires. Add it to "with".`,
    }))
  return [...wrong, ...matrixFindings(stepName, step, args), ...missing]
}

/** A list of the matrix gives the input of its name, unless `with` does. `if` may skip a value. */
function matrixFindings(stepName: string, step: Step, args: Action['args']): Finding[] {
  if (step.matrix === COMPUTED || step.with === COMPUTED || step.if !== undefined) return []
  const given = step.with ?? {}
  const unfilled = args.filter(({ name }) => !Object.hasOwn(given, name))
  return Object.entries(step.matrix ?? {}).flatMap(([name, list]): Finding[] => {
    const path = ['steps', stepName, 'matrix', name]
    const arg = unfilled.find((candidate) => candidate.name === name)
    if (arg) {
      const values = Array.isArray(list) ? list.filter((value) => value !== null) : []
      return values
        .flatMap((value) => valueFaults(arg, value))
        .slice(0, 1)
        .map((fault) => ({ path, message: `in step "${stepName}", ${quote(name)} ${fault}` }))
    }
    if (isInline(step) || args.some((candidate) => candidate.name === name)) return []
    const fix = didYouMean(
      name,
      unfilled.map((each) => each.name),
    )
    const message = `in step "${stepName}", ${quote(name)} is not an input of ${step.uses}, which never sees its values.${fix}`
    return [{ path, warning: true, message }]
  })
}
