import { isRecord, listOf, recordOf } from '../base/json.js'

const PRIMITIVES = new Map([
  ['string', 'string'],
  ['number', 'number'],
  ['integer', 'number'],
  ['boolean', 'boolean'],
  ['null', 'null'],
])

/** The TypeScript type of what a JSON Schema allows; `unknown` where its keywords do not say. */
export function schemaType(schema: unknown): string {
  if (!isRecord(schema)) return schema === false ? 'never' : 'unknown'
  if ('const' in schema) return literalType(schema.const)
  if (Array.isArray(schema.enum)) return union(schema.enum.map(literalType))
  const branches = schema.oneOf ?? schema.anyOf
  const types = listOf(schema.type).map((type) => typeNamed(String(type), schema))
  if (schema.nullable === true) types.push('null')
  if (!Array.isArray(branches)) return types.length > 0 ? union(types) : 'unknown'
  // A branch may leave its type to the schema around it.
  const either = union(
    branches.map((branch) => schemaType({ type: schema.type, ...recordOf(branch) })),
  )
  return schema.properties && types.length > 0 ? `(${union(types)}) & (${either})` : either
}

function typeNamed(type: string, schema: Record<string, unknown>): string {
  if (type === 'array') return `Array<${schema.prefixItems ? 'unknown' : schemaType(schema.items)}>`
  return type === 'object' ? objectType(schema) : (PRIMITIVES.get(type) ?? 'unknown')
}

function objectType(schema: Record<string, unknown>): string {
  const properties = recordOf(schema.properties)
  const required = listOf(schema.required).map(String)
  const members = [...new Set([...Object.keys(properties), ...required])].map(
    (name) =>
      `${literalType(name)}${required.includes(name) ? '' : '?'}: ${schemaType(properties[name])}`,
  )
  if (members.length > 0) return `{ ${members.join('; ')} }`
  const values = schema.patternProperties ? 'unknown' : schemaType(schema.additionalProperties)
  // No interface overlaps with Record<string, unknown>, so a script could not assert its own.
  return values === 'unknown' ? 'object' : `Record<string, ${values}>`
}

function union(types: string[]): string {
  return [...new Set(types)].join(' | ') || 'never'
}

/** JSON is also the syntax of its own type. */
function literalType(value: unknown): string {
  return JSON.stringify(value).replaceAll('\u2028', '\\u2028').replaceAll('\u2029', '\\u2029')
}
