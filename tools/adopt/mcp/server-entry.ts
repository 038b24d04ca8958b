import { LAUNCHER, OPS_FOLDER } from '../../catalog/paths.js'
import { CannotEdit } from '../edit-file.js'

export const SERVER_NAME = 'ops'

export interface Launch {
  command: string
  args: string[]
}

export const FROM_WORKSPACE: Launch = { command: `\${workspaceFolder}/${LAUNCHER}`, args: ['mcp'] }

/** For a client that reads its config only in the folder where it starts. */
export const FROM_ROOT: Launch = { command: LAUNCHER, args: ['mcp'] }

/** For a client that has no variable for the root, and may be started in a folder below it. */
export function fromAnyFolder(...firstSteps: string[]): Launch {
  const climb = `until [ -d ${OPS_FOLDER} ] || [ -e .git ] || [ "$PWD" = / ]; do cd .. || exit; done`
  const script = [...firstSteps, climb, `exec ${LAUNCHER} "$@"`].join('; ')
  return { command: 'sh', args: ['-c', script, 'ops', 'mcp'] }
}

/** An entry that starts the launcher is kept as the user has adjusted it. Any other is not ours. */
export function requireOurs(entry: unknown): void {
  if (JSON.stringify(entry).includes(LAUNCHER)) return
  throw new CannotEdit(
    `already has a server "${SERVER_NAME}", which does not start ${LAUNCHER}. Rename or remove it.`,
  )
}
