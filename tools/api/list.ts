import type { Action } from '../catalog/action.js'
import { describeProblems } from '../catalog/diagnostics.js'
import { readGeneratedCatalog } from '../catalog/generated-catalog.js'
import { loadCatalog } from '../catalog/load-catalog.js'
import type { Problem } from '../catalog/problem.js'
import type { ScriptStore } from '../catalog/script-store.js'
import type { Caller } from '../define/caller.js'
import { availableActions } from '../policy/availability.js'
import { refusalOf } from '../policy/gate.js'
import { basicRedactor } from '../policy/grants.js'

export { describeCallers } from '../policy/gate.js'

/** The actions to show a caller. An agent's come from the generated spec, which runs no code. */
export async function offeredActions(store: ScriptStore, caller: Caller): Promise<Action[]> {
  const { actions } =
    caller === 'agent' ? readGeneratedCatalog(store.root) : await loadCatalog(store)
  return allowedActions(store.root, actions, caller)
}

export function allowedActions(root: string, actions: Action[], caller: Caller): Promise<Action[]> {
  return availableActions(
    root,
    actions.filter((action) => !refusalOf({ caller, actions: [action], terminal: true })),
  )
}

/** What is wrong with scripts, as lines that a page may show. */
export async function describeRedacted(root: string, problems: Problem[]): Promise<string[]> {
  const redactor = basicRedactor()
  return (await describeProblems(root, problems)).map((line) => redactor.text(line))
}
