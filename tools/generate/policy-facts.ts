// An action's policy in words, for every place that shows it.
import type { Action } from '../catalog/action.js'
import { environmentInput, environmentsFor, environmentsThatAsk } from '../catalog/environments.js'
import { alwaysAsks, asksInRun } from '../catalog/graph.js'
import { COMPUTED } from '../catalog/step.js'
import { CALLERS, type Caller } from '../define/caller.js'
import { refusalOf } from '../policy/gate.js'

/** Asks the gate, so that no generated page offers a caller that a run would refuse. */
export function allowedCallers(action: Action): Caller[] {
  return CALLERS.filter((caller) => !refusalOf({ caller, actions: [action], terminal: true }))
}

/** When a person must approve: `each run`, a condition, or undefined for never. */
export function describeApproval(action: Action, caller?: Caller): string | undefined {
  if (alwaysAsks(action)) return 'each run'
  const { confirm, confirmVia = [] } = action
  const conditions = Object.entries(typeof confirm === 'object' ? (confirm.when ?? {}) : {})
  const own = conditions.map(([name, values]) => `${name} is ${values.join(' or ')}`).join(' and ')
  const guarded = environmentsThatAsk(action).filter(
    (name) => !caller || environmentsFor(action, caller).includes(name),
  )
  const cases = [
    guarded.length > 0 && `${environmentInput(action)?.name} is ${guarded.join(' or ')}`,
    !asksInRun(action) && own,
    ...confirmVia.map((id) => `${id} asks`),
  ].filter(Boolean)
  const later = Object.entries(action.steps ?? {})
    .filter(([, step]) => step.confirm)
    .map(([name, step]) => `${step.confirm === COMPUTED ? 'possibly ' : ''}before the step ${name}`)
  if (asksInRun(action)) later.unshift(`during the run${own && `, when ${own}`}`)
  return (
    [...(cases.length > 0 ? [`when ${[...new Set(cases)].join(', or ')}`] : []), ...later].join(
      '; ',
    ) || undefined
  )
}

export function describeSandbox({ sandbox }: Action): string | undefined {
  if (!sandbox) return undefined
  const writes =
    sandbox.write.length > 0 ? `writes only ${sandbox.write.join(', ')}` : 'writes nothing'
  return `${writes}; ${sandbox.network ? 'may use the network' : 'no network'}`
}
