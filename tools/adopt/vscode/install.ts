import { isDeepStrictEqual } from 'node:util'
import { isRecord } from '../../base/json.js'
import { withoutInternal, type Action } from '../../catalog/action.js'
import { CannotEdit, editFile } from '../edit-file.js'
import { appendJsonc, readJsonc, removeJsonc, setJsonc } from '../jsonc.js'
import { actionOfTask, TASKS_FILE, tasksFor } from './task.js'

/** Labels of tasks. */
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

  const wanted = new Map(actions.flatMap(tasksFor).map((task) => [task.label, task]))
  const gone: number[] = []
  const labels = new Map<string, boolean>()
  for (const [index, task] of tasks.entries()) {
    if (!isRecord(task)) continue
    const label = String(task.label)
    labels.set(label, actionOfTask(task) !== undefined)
    if (!labels.get(label)) continue
    const fields = wanted.get(label)
    const stale = Object.entries(fields ?? {}).filter(
      ([field, value]) => !isDeepStrictEqual(task[field], value),
    )
    for (const [field, value] of stale) text = setJsonc(text, ['tasks', index, field], value)
    if (stale.length > 0) changes.updated.push(label)
    if (fields) continue
    gone.push(index)
    changes.removed.push(label)
  }

  const added = [...wanted].flatMap(([label, fields]) => {
    const isOurs = labels.get(label)
    if (isOurs === false) changes.blocked.push(label)
    if (isOurs !== undefined) return []
    changes.added.push(label)
    // Without a matcher, VS Code asks for one on every run.
    return { ...fields, problemMatcher: [] }
  })
  return appendJsonc(removeJsonc(text, ['tasks'], gone), ['tasks'], added)
}
