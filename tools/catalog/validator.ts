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
const byText = new Map<string, ValidateFunction>()
/** Spares writing a large schema out again for each of many scripts. */
const byIdentity = new WeakMap<Schema, ValidateFunction>()

export function schemaErrors(schema: Schema, value: unknown): ErrorObject[] {
  const validate = byIdentity.get(schema) ?? validatorFor(schema)
  return validate(value) ? [] : (validate.errors ?? [])
}

export function hintOf(error: ErrorObject): string | undefined {
  return error.parentSchema?.hint as string | undefined
}

function validatorFor(schema: Schema): ValidateFunction {
  const text = JSON.stringify(schema)
  const validate = byText.get(text) ?? ajv.compile(schema)
  byText.set(text, validate)
  byIdentity.set(schema, validate)
  return validate
}
