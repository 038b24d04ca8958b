import type { Action } from '../catalog/action.js'

/** Does the action's `when` hold in this checkout, now? */
async function isAvailable(root: string, { when }: Action): Promise<boolean> {
  if (!when) return true
  const { findFiles } = await import('../catalog/find-files.js')
  return (await findFiles(root, when.files, { onlyFiles: false })).length > 0
}

export async function availableActions(root: string, actions: Action[]): Promise<Action[]> {
  // Many actions share one condition.
  const answers = new Map<string, boolean>()
  const available = []
  for (const action of actions) {
    if (action.when) {
      const key = JSON.stringify(action.when)
      answers.set(key, answers.get(key) ?? (await isAvailable(root, action)))
      if (!answers.get(key)) continue
    }
    available.push(action)
  }
  return available
}
