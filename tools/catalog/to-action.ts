import { withoutUndefined } from '../base/json.js'
import type { Action, Definition } from './action.js'
import { ACTION_FIELDS, BODY_FIELDS } from './fields/action.js'
import { storeFields } from './fields/field.js'
import { flagName } from './names.js'
import { LAUNCHER } from './paths.js'

/**
 * The order of the keys that the first release wrote. Users have committed them so, and another
 * order would make their actions.json stale. Later fields follow in the order of their table.
 */
// prettier-ignore
const RELEASED_ORDER: readonly (keyof Action)[] = [
  'id', 'name', 'description', 'category', 'command', 'cwd', 'args', 'env', 'timeout',
  'outputFormat', 'agentTool', 'panelEntry', 'toolName', 'effect', 'confirm', 'callers', 'secrets',
  'source', 'exec', 'steps', 'outputSchema', 'when', 'sandbox', 'envFile', 'needs', 'calls',
  'interactive', 'poll', 'retry', 'cache', 'exclusive', 'service', 'on', 'github',
]

const EMPTY_IN_ORDER = Object.fromEntries(RELEASED_ORDER.map((key) => [key, undefined]))
const FIELDS = { ...ACTION_FIELDS, ...BODY_FIELDS }

/** A script's entry in actions.json. `source` is the script's path from the root. */
export function toAction(id: string, source: string, definition: Definition): Action {
  const names = Object.keys(definition.inputs ?? {})
  const flags = names.map((name) => ` --${flagName(name)}=\${${name}}`)
  return withoutUndefined({
    ...EMPTY_IN_ORDER,
    ...storeFields(FIELDS, definition, { id, definition }),
    id,
    command: `${LAUNCHER} run ${id}${flags.join('')}`,
    source,
    onlyNeeds: hasOnlyNeeds(definition) || undefined,
  }) as Action
}

function hasOnlyNeeds(definition: Definition): boolean {
  return (
    Boolean(definition.needs?.length) &&
    !['run', 'command', 'steps'].some((body) => body in definition)
  )
}
