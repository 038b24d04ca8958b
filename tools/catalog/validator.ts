import { Ajv, type ErrorObject, type ValidateFunction } from 'ajv'
import { isRecord } from '../base/json.js'
import type { Schema } from './schema/parts.js'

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

/** What a value was before it crossed from the loader, if JSON could not hold it. */
export function unlikeJson(value: unknown): string | undefined {
  return isRecord(value) && typeof value.$unlike === 'string' ? value.$unlike : undefined
}

export function isFunction(value: unknown): boolean {
  return unlikeJson(value) === 'function'
}

export function hintOf(error: ErrorObject): string | undefined {
  return error.parentSchema?.hint as string | undefined
}
