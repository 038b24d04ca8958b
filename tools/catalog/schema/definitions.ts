// What the default export of a script may hold.
import { ACTION_FIELDS, BODY_FIELDS } from '../fields/action.js'
import { CONFIG_FIELDS } from '../fields/config.js'
import { schemaOf, type AnyFieldTable } from '../fields/field.js'
import { STEP_FIELDS } from '../fields/step.js'
import type { FieldPath } from '../problem.js'
import { FUNCTION } from './parts.js'

const ACTION = {
  ...ACTION_FIELDS,
  run: { about: 'The code that runs.', schema: FUNCTION, takesFunction: true },
  command: BODY_FIELDS.command,
} satisfies AnyFieldTable

export const ACTION_SCHEMA = schemaOf(ACTION)
export const WORKFLOW_SCHEMA = schemaOf({
  ...ACTION_FIELDS,
  steps: { ...BODY_FIELDS.steps, required: true },
  maxParallel: BODY_FIELDS.maxParallel,
})
export const CONFIG_SCHEMA = schemaOf(CONFIG_FIELDS)

export function takesFunction(path: FieldPath): boolean {
  const isInStep = path.length === 3 && path[0] === 'steps'
  const table: AnyFieldTable = isInStep ? STEP_FIELDS : path.length === 1 ? ACTION : {}
  return table[String(path.at(-1))]?.takesFunction === true
}
