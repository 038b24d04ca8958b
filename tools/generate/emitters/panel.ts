import type { Action, Arg } from '../../catalog/action.js'
import { argsFor } from '../../catalog/environments.js'
import { traitsOf, type Control } from '../../catalog/input-types.js'
import { flagName, titleFromId } from '../../catalog/names.js'
import { GENERATED_FOLDER } from '../../catalog/paths.js'
import { groupByCategory } from '../categories.js'
import { jsonFile, type Emitter } from '../generated-file.js'
import { allowedCallers, describeApproval } from '../policy-facts.js'

export interface Button extends Pick<
  Action,
  | 'id'
  | 'description'
  | 'effect'
  | 'when'
  | 'agentTool'
  | 'secrets'
  | 'requires'
  | 'examples'
  | 'notes'
  | 'environments'
> {
  label: string
  /** When a person must approve, in words. */
  approval: string | null
  fields: Field[]
}

export interface Field extends Arg {
  label: string
  control: Control
}

export const emitPanel: Emitter = ({ actions }) => {
  const entries = actions.filter((action) => allowedCallers(action).includes('panel'))
  return [jsonFile(`${GENERATED_FOLDER}/panel.json`, { version: 1, groups: panelGroups(entries) })]
}

export function panelGroups(entries: readonly Action[]): { name: string; buttons: Button[] }[] {
  return groupByCategory(entries).map((category) => ({
    name: category.name,
    buttons: category.actions.map(toButton),
  }))
}

function toButton(action: Action): Button {
  const { id, name: label, description, effect, agentTool, secrets, when } = action
  const approval = describeApproval(action, 'panel') ?? null
  return {
    id,
    label,
    description,
    effect,
    approval,
    agentTool,
    secrets,
    when,
    fields: argsFor(action, 'panel').map(toField),
    requires: action.requires,
    examples: action.examples,
    notes: action.notes,
    environments: action.environments,
  }
}

function toField({ name, ...input }: Arg): Field {
  return { name, label: titleFromId(flagName(name)), control: traitsOf(input).control, ...input }
}
