import { isRecord, type Json } from '../../base/json.js'
import { isVersion, kindOfKey, type KeyKind } from './secret-keys.js'
import { MASK } from './spans.js'

export interface JsonMasks {
  text(text: string): string
  isKnown(number: number): boolean
}

/** Every string and key. */
export function stringsIn(value: Json, found = new Set<string>()): Set<string> {
  if (typeof value === 'string') found.add(value)
  else if (Array.isArray(value)) for (const item of value) stringsIn(item, found)
  else if (typeof value === 'object' && value !== null) {
    for (const [key, item] of Object.entries(value)) stringsIn(item, found.add(key))
  }
  return found
}

/** `under` is the kind of the nearest password-like key above the value. */
export function redactJson(value: Json, masks: JsonMasks, under?: KeyKind): Json {
  if (typeof value === 'string') return under && value !== '' ? MASK : masks.text(value)
  if (typeof value === 'number') {
    const secret = under === 'password' || (under && Math.abs(value) >= 100_000)
    return secret || masks.isKnown(value) ? MASK : value
  }
  if (typeof value !== 'object' || value === null) return value
  if (Array.isArray(value)) return value.map((item) => redactJson(item, masks, under))

  const rename = keyRenamer(value, masks)
  // Unlike an assignment, fromEntries keeps a key named __proto__.
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [
      rename(key),
      redactJson(item, masks, kindOfEntry(key, item) ?? under),
    ]),
  )
}

function kindOfEntry(key: string, value: Json): KeyKind | undefined {
  const kind = kindOfKey(key)
  return kind && !isPackage(key, value) ? kind : undefined
}

/** An entry of a manifest, a lockfile or `npm ls`. */
function isPackage(key: string, value: Json): boolean {
  if (typeof value === 'string') return isVersion(key, value)
  if (!isRecord(value) || typeof value.version !== 'string') return false
  return ('resolved' in value || 'integrity' in value) && isVersion(key, value.version)
}

/** Numbers the keys that become equal once masked, skipping any name that another key has. */
function keyRenamer(object: object, masks: JsonMasks): (key: string) => string {
  const counts = new Map<string, number>()
  const given = new Set<string>()
  return (key) => {
    const masked = masks.text(key)
    if (masked === key) return key
    let count = counts.get(masked) ?? 1
    let name = masked
    while (given.has(name) || Object.hasOwn(object, name)) name = `${masked} (${++count})`
    counts.set(masked, count)
    given.add(name)
    return name
  }
}
