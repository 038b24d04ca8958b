import { isRecord } from '../../base/json.js'
import type { Action, Arg } from '../../catalog/action.js'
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

/**
 * Which inputs each task of an action fills, by the end of its label. VS Code refuses to start a
 * task whose variable has no value, so an optional input needs a task with it and one without.
 */
const VARIANTS: Record<string, (arg: Arg) => boolean> = {
  '': ({ required, editor }) => required || editor === 'file',
  ' (selection)': () => true,
  ' (no file)': ({ required }) => required,
}

export function tasksFor(action: Action): OwnFields[] {
  const tasks = Object.entries(VARIANTS).map(([ending, fills]) => taskFor(action, ending, fills))
  return tasks.filter(({ args }, index) => index === 0 || args.join() !== tasks[0]!.args.join())
}

/** A process task has no shell, so the name of a file or a selection stays one argument. */
function taskFor(
  { id, description, args }: Action,
  ending: string,
  fills: (arg: Arg) => boolean,
): OwnFields {
  const filled = args
    .filter(fills)
    .flatMap(({ name, editor }) => (editor ? `--${flagName(name)}=\${${editor}}` : []))
  return {
    label: `ops: ${id}${ending}`,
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
  if (verb !== 'run' || typeof id !== 'string') return undefined
  return Object.keys(VARIANTS).some((ending) => task.label === `ops: ${id}${ending}`)
    ? id
    : undefined
}
