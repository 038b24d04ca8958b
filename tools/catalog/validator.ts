import { Ajv, type ErrorObject, type ValidateFunction } from 'ajv'
import type { Schema } from './schema/parts.js'
import { isFunction } from './schema/unlike-json.js'

// Only schemas that we write go through here, so they skip the slow meta-schema.
const ajv = new Ajv({
  allErrors: true,
  verbose: true,
  ownProperties: true,
  meta: false,
  validateSchema: false,
  strictTypes: false,
  code: { optimize: false },
  keywords: [
    'hint',
    'stored',
    'alsoStored',
    { keyword: 'isFunction', validate: (_: true, value: unknown) => isFunction(value) },
  ],
})
const compiled = new Map<string, ValidateFunction>()

export function schemaErrors(schema: Schema, value: unknown): ErrorObject[] {
  const key = JSON.stringify(schema)
  const validate = compiled.get(key) ?? ajv.compile(schema)
  compiled.set(key, validate)
  return validate(value) ? [] : (validate.errors ?? [])
}

export function hintOf(error: ErrorObject): string | undefined {
  return error.parentSchema?.hint as string | undefined
}
