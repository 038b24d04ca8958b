import { isRecord } from '../../base/json.js'
import type { Action } from '../../catalog/action.js'
import { flagName } from '../../catalog/names.js'
import { LAUNCHER } from '../../catalog/paths.js'

export const TASKS_FILE = '.vscode/tasks.json'

const COMMAND = `\${workspaceFolder}/${LAUNCHER}`

/** The fields that an install keeps up to date. Any other is the user's. */
export interface OwnFields {
  label: string
  detail: string
  type: 'process'
  command: string
  args: string[]
}

/** A process task has no shell, so the name of a file or a selection stays one argument. */
export function taskFor({ id, description, args }: Action): OwnFields {
  const filled = args.flatMap(({ name, editor }) =>
    editor ? `--${flagName(name)}=\${${editor}}` : [],
  )
  return {
    label: `ops: ${id}`,
    detail: description.trim().replace(/\s+/g, ' '),
    type: 'process',
    command: COMMAND,
    args: ['run', id, ...filled],
  }
}

/** The id in a task that an install wrote. With another label, a copy of it is the user's own. */
export function actionOfTask(task: unknown): string | undefined {
  if (!isRecord(task) || task.command !== COMMAND || !Array.isArray(task.args)) return undefined
  const [verb, id] = task.args as unknown[]
  return verb === 'run' && typeof id === 'string' && task.label === `ops: ${id}` ? id : undefined
}
