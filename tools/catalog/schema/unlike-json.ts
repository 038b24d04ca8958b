// The loader sends a definition as JSON, with `{ $unlike: kind }` for what JSON cannot hold.
import { isRecord } from '../../base/json.js'

/** The kind of the value that the loader replaced, such as `function` or `Map`, if it did. */
export function unlikeJson(value: unknown): string | undefined {
  return isRecord(value) && typeof value.$unlike === 'string' ? value.$unlike : undefined
}

export function isFunction(value: unknown): boolean {
  return unlikeJson(value) === 'function'
}
