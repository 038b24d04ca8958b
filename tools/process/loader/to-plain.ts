import type { Json } from '../../base/json.js'

/**
 * A definition as JSON. What JSON would drop or change in silence (a function, a RegExp, NaN)
 * becomes `{ $unlike: 'what it was' }`, so that the checks can name it.
 */
export function toPlain(value: unknown, parents: readonly unknown[] = []): Json {
  if (value === null || typeof value === 'string' || typeof value === 'boolean') return value
  if (typeof value === 'number') return Number.isFinite(value) ? value : { $unlike: `${value}` }
  if (typeof value !== 'object') return { $unlike: typeof value }
  if (parents.includes(value)) return { $unlike: 'circular reference' }

  const convert = (child: unknown): Json => toPlain(child, [...parents, value])
  if (Array.isArray(value)) return Array.from(value, convert)
  const prototype: unknown = Object.getPrototypeOf(value)
  if (prototype !== null && prototype !== Object.prototype) {
    return { $unlike: value.constructor.name }
  }
  const fields = Object.entries(value).filter(([, child]) => child !== undefined)
  return Object.fromEntries(fields.map(([key, child]) => [key, convert(child)]))
}
