import type { ErrorObject } from 'ajv'
import { isRecord, recordOf } from '../../base/json.js'
import { didYouMean } from '../../base/suggest.js'
import { quote } from '../../base/text.js'
import type { FieldPath, Finding } from '../problem.js'
import { hintOf, schemaErrors } from '../validator.js'
import { takesFunction } from './definitions.js'
import type { Schema } from './parts.js'
import { isFunction, unlikeJson } from './unlike-json.js'

interface Part {
  field?: string
  part: Schema
}

const partsOf = new Map<Schema, Part[]>()

/** How a definition breaks its schema, in words, with at most one finding for a field. */
export function schemaFindings(schema: Schema, definition: unknown): Finding[] {
  const errors = errorsByField(schema, definition).filter(({ keyword }) => keyword !== 'if')
  const findings = [...errors.map(toFinding), ...nonJsonFindings(definition, [])]
  const byField = new Map<string, Finding>()
  for (const finding of findings) {
    const key = finding.path.join('\0')
    if (!byField.has(key) && finding.path.at(-1) !== '$unlike') byField.set(key, finding)
  }
  return [...byField.values()]
}

/** Compiling a schema takes most of the time, so only the fields that are set are compiled. */
function errorsByField(schema: Schema, definition: unknown): ErrorObject[] {
  if (!partsOf.has(schema)) partsOf.set(schema, split(schema))
  return partsOf
    .get(schema)!
    .filter(({ field }) => field === undefined || Object.hasOwn(recordOf(definition), field))
    .flatMap(({ part }) => schemaErrors(part, definition))
}

/** First the outline, which takes any value for a field, and then each field. */
function split(schema: Schema): Part[] {
  const fields = Object.entries(recordOf(schema.properties))
  const properties = Object.fromEntries(fields.map(([field]) => [field, true]))
  return [
    { part: { ...schema, properties } },
    ...fields.map(([field, own]) => ({ field, part: { properties: { [field]: own } } })),
  ]
}

function toFinding(error: ErrorObject): Finding {
  const path = error.instancePath
    .split('/')
    .slice(1)
    .map((key) => key.replaceAll('~1', '/').replaceAll('~0', '~'))
  const inside = path.length > 0 ? ` in ${path.join('.')}` : ''
  const { additionalProperty, missingProperty, allowedValues } = error.params as {
    additionalProperty?: string
    missingProperty?: string
    allowedValues?: string[]
  }

  if (additionalProperty !== undefined) {
    const known = Object.keys((error.parentSchema as { properties: object }).properties)
    const fix = didYouMean(additionalProperty, known) || ` The fields are ${known.join(', ')}.`
    const message = `unknown field ${quote(additionalProperty)}${inside}.${fix}`
    return { path: [...path, additionalProperty], message }
  }
  if (missingProperty !== undefined) {
    const message = `missing field "${missingProperty}"${inside}. Add it.`
    return { path: [...path, missingProperty], message }
  }
  const nearest = typeof error.data === 'string' ? didYouMean(error.data, allowedValues ?? []) : ''
  const field = path.length > 0 ? quote(path.join('.')) : 'the definition'
  return { path, message: `${field} must be ${hintOf(error)}, not ${show(error.data)}.${nearest}` }
}

/** Where a schema takes any object, a Map or a RegExp would pass it and then be lost. */
function nonJsonFindings(value: unknown, path: FieldPath): Finding[] {
  if (isFunction(value) && takesFunction(path)) return []
  if (unlikeJson(value)) {
    return [{ path, message: `${quote(path.join('.'))} must be plain data, not ${show(value)}.` }]
  }
  if (!isRecord(value) && !Array.isArray(value)) return []
  return Object.entries(value).flatMap(([key, child]) => nonJsonFindings(child, [...path, key]))
}

function show(value: unknown): string {
  const kind = unlikeJson(value)
  if (kind === undefined) return quote(value)
  return /^(NaN|-?Infinity|undefined)$/.test(kind) ? kind : `a ${kind}`
}
