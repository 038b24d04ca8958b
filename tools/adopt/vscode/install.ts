import { isDeepStrictEqual } from 'node:util'
import { isRecord } from '../../base/json.js'
import { withoutInternal, type Action } from '../../catalog/action.js'
import { CannotEdit, editFile } from '../edit-file.js'
import { appendJsonc, readJsonc, removeJsonc, setJsonc } from '../jsonc.js'
import { actionOfTask, taskFor, TASKS_FILE } from './task.js'

/** Ids of actions. */
export interface TaskChanges {
  added: string[]
  updated: string[]
  removed: string[]
  /** A task of the user's has the label. */
  blocked: string[]
}

export function installTasks(root: string, actions: readonly Action[]): TaskChanges {
  const changes: TaskChanges = { added: [], updated: [], removed: [], blocked: [] }
  const offered = withoutInternal(actions).filter(({ callers }) => callers?.includes('cli') ?? true)
  editFile(root, TASKS_FILE, (text) => withTasks(text, offered, changes))
  return changes
}

function withTasks(before: string, actions: Action[], changes: TaskChanges): string {
  const tasks = readJsonc(before, ['tasks']) ?? []
  if (!Array.isArray(tasks)) {
    throw new CannotEdit('needs an array at "tasks". Correct or remove what is there.')
  }
  const version = readJsonc(before, ['version'])
  if (version === '0.1.0') throw new CannotEdit('is of version 0.1.0. Convert it to 2.0.0.')
  let text = version === undefined ? setJsonc(before, ['version'], '2.0.0') : before

  const wanted = new Map(actions.map((action) => [action.id, taskFor(action)]))
  const gone: number[] = []
  const labels = new Map<unknown, boolean>()
  for (const [index, task] of tasks.entries()) {
    if (!isRecord(task)) continue
    const id = actionOfTask(task)
    labels.set(task.label, id !== undefined)
    if (id === undefined) continue
    const fields = wanted.get(id)
    const stale = Object.entries(fields ?? {}).filter(
      ([field, value]) => !isDeepStrictEqual(task[field], value),
    )
    for (const [field, value] of stale) text = setJsonc(text, ['tasks', index, field], value)
    if (stale.length > 0) changes.updated.push(id)
    if (fields) continue
    gone.push(index)
    changes.removed.push(id)
  }

  const added = [...wanted].flatMap(([id, fields]) => {
    const isOurs = labels.get(fields.label)
    if (isOurs === false) changes.blocked.push(id)
    if (isOurs !== undefined) return []
    changes.added.push(id)
    // Without a matcher, VS Code asks for one on every run.
    return { ...fields, problemMatcher: [] }
  })
  return appendJsonc(removeJsonc(text, ['tasks'], gone), ['tasks'], added)
}
