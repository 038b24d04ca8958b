import type { Requirement } from '../define/action.js'
import type { Action } from './action.js'

/** An action's own `requires`, with each bare name as an object. */
export function requirementsOf({ requires = [] }: Pick<Action, 'requires'>): Requirement[] {
  return requires.map((each) => (typeof each === 'string' ? { command: each } : each))
}

export function describeRequirement({ command, version }: Requirement): string {
  return version ? `${command} ${version}` : command
}

/** Each program and range that these actions require, once, with the actions that do. */
export function groupRequirements(actions: readonly Action[]): [Requirement, Action[]][] {
  const groups = new Map<string, [Requirement, Action[]]>()
  for (const action of actions) {
    for (const requirement of requirementsOf(action)) {
      const key = describeRequirement(requirement)
      const [earlier, users = []] = groups.get(key) ?? []
      groups.set(key, [earlier?.hint ? earlier : requirement, [...new Set([...users, action])]])
    }
  }
  return [...groups.keys()].sort().map((key) => groups.get(key)!)
}
