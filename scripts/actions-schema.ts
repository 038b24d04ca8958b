// Derives the JSON Schema of actions.json from the tables in tools/catalog/fields/.
import { isRecord, recordOf, withoutUndefined } from '../tools/base/json.js'
import type { Action, Definition } from '../tools/catalog/action.js'
import { ACTION_FIELDS, BODY_FIELDS } from '../tools/catalog/fields/action.js'
import { CONFIG_FIELDS } from '../tools/catalog/fields/config.js'
import { ENVIRONMENT_POLICY_FIELDS } from '../tools/catalog/fields/environment.js'
import { schemaOf, type AnyFieldTable, type DescribedField } from '../tools/catalog/fields/field.js'
import { INPUT_FIELDS } from '../tools/catalog/fields/input.js'
import { STEP_FIELDS } from '../tools/catalog/fields/step.js'
import { ID_PATTERN } from '../tools/catalog/names.js'
import { mapOf, TEXTS, type Schema } from '../tools/catalog/schema/parts.js'
import { GIT_HOOKS } from '../tools/define/git-hook.js'
import type { JsonSchema } from '../tools/define/json-schema.js'

const STRING = { type: 'string' }

/** The keys of an action that ops works out, and that no script writes. */
const DERIVED_FIELDS = {
  id: {
    about: "The script's path under .ops/, without its extension and with - for /.",
    schema: { stored: { type: 'string', pattern: ID_PATTERN.source } },
    required: true,
  },
  command: {
    about: 'Runs it from the root, once each ${name} is replaced by a quoted value.',
    schema: STRING,
    required: true,
  },
  source: { about: 'The script, relative to the root.', schema: STRING, required: true },
  package: {
    about: 'For a script of an installed package: its name and version.',
    schema: STRING,
  },
  onlyNeeds: { about: 'It has no body, and only runs its needs.', schema: { const: true } },
  environments: {
    about: 'Each environment that its input may name, with the confirm and callers of the config.',
    schema: mapOf(schemaOf(ENVIRONMENT_POLICY_FIELDS), ''),
  },
  confirmVia: {
    about: 'The actions that it reaches and that may ask for approval.',
    schema: TEXTS,
  },
} satisfies Record<
  Exclude<keyof Action, keyof Definition | 'args' | 'exec'> | 'command',
  DescribedField
>

const ARG_NAME: DescribedField = {
  about: 'In camelCase. Its flag is the same in kebab-case.',
  schema: STRING,
  required: true,
}

export function actionsSchema(): JsonSchema {
  return {
    $schema: 'http://json-schema.org/draft-07/schema#',
    $comment: 'Written by "npm run schema" from the tables in tools/catalog/fields/.',
    title: 'ops actions',
    description: 'The content of .ops/generated/actions.json, and the output of ops list --json.',
    type: 'object',
    required: ['version', 'config', 'actions'],
    additionalProperties: false,
    properties: {
      version: { const: 1 },
      config: { $ref: '#/definitions/config' },
      actions: {
        description: 'Sorted by id.',
        type: 'array',
        items: { $ref: '#/definitions/action' },
      },
    },
    definitions: {
      config: { description: 'The settings of .ops/ops.config.ts.', ...objectOf(CONFIG_FIELDS) },
      action: objectOf(DERIVED_FIELDS, ACTION_FIELDS, BODY_FIELDS),
      arg: objectOf({ name: ARG_NAME }, INPUT_FIELDS),
      step: objectOf(STEP_FIELDS),
      texts: TEXTS,
      scalar: { anyOf: [STRING, { type: 'number' }, { type: 'boolean' }] },
      gitHook: { enum: GIT_HOOKS },
    },
  }
}

function objectOf(...tables: AnyFieldTable[]): JsonSchema {
  const fields = tables
    .flatMap((table) => Object.entries(table))
    .map(([name, field]) => ({ key: field.storedAs ?? name, ...field }))
  const alwaysThere = fields.filter(({ required, fallback }) => required ?? fallback)
  return withoutUndefined({
    type: 'object',
    required: unlessEmpty(alwaysThere.map(({ key }) => key)),
    additionalProperties: false,
    properties: Object.fromEntries(
      fields.map(({ key, about, schema }) => [key, { description: about, ...storedForm(schema) }]),
    ),
  })
}

/**
 * The shape of a stored value. Checks on what a script writes, such as patterns and the length of
 * a list, are left out: they may tighten, and an older actions.json must still match.
 */
function storedForm(schema: Schema): JsonSchema {
  if (schema.stored) return schema.stored
  if (schema.if) {
    const branches = [schema.then, schema.else].map((branch) => storedForm(recordOf(branch)))
    return { anyOf: branches.flatMap((branch) => branch.anyOf ?? branch) }
  }
  const { description, type, minimum, maximum, properties, additionalProperties: others } = schema
  const items = storedItems(schema)
  return withoutUndefined({
    description,
    type,
    enum: schema.enum,
    minimum,
    maximum,
    items,
    required: unlessEmpty(schema.required),
    additionalProperties: isRecord(others) ? storedForm(others) : others,
    properties: isRecord(properties) ? storedProperties(properties) : undefined,
    ...schema.alsoStored,
  })
}

function storedItems({ items }: Schema): JsonSchema | undefined {
  return isRecord(items) && Object.keys(items).length > 0 ? storedForm(items) : undefined
}

function storedProperties(properties: Record<string, unknown>): JsonSchema {
  const entries = Object.entries(properties)
  return Object.fromEntries(entries.map(([name, each]) => [name, storedForm(recordOf(each))]))
}

function unlessEmpty(list: unknown): unknown {
  return Array.isArray(list) && list.length > 0 ? list : undefined
}
