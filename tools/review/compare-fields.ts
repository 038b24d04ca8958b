import { isDeepStrictEqual } from 'node:util'
import { isRecord, recordOf } from '../base/json.js'
import type { FieldChange } from './report.js'
import { type Rule } from './rules/rule.js'

/** Objects that are compared key by key even where one side lacks them, so that their rules apply. */
const GROUPS = [
  'on',
  'github',
  'env',
  'redact',
  'agent',
  'toolsets',
  'toolsets.*',
  'secretSources',
  'environments',
  'environments.*.env',
  'environments.*.secretSources',
]
/** Objects that are compared whole, since their keys mean something only together. */
const WHOLES = ['confirm', 'on.*', 'github.permissions', 'github.environment', 'github.setup']

/** Lists every field that differs, whether or not a rule knows it. */
export function compareFields(
  before: unknown,
  after: unknown,
  rules: readonly Rule[],
  path: readonly string[] = [],
): FieldChange[] {
  if (isDeepStrictEqual(before ?? null, after ?? null)) return []
  if (opens(before, after, path)) {
    const old = new Map(Object.entries(recordOf(before)))
    const now = new Map(Object.entries(recordOf(after)))
    return [...new Set([...now.keys(), ...old.keys()])].flatMap((name) =>
      compareFields(old.get(name), now.get(name), rules, [...path, name]),
    )
  }

  const change: FieldChange = {
    field: path.join('.'),
    before: before ?? undefined,
    after: after ?? undefined,
  }
  for (const { path: pattern, test, mark, reason } of rules) {
    if (matches(pattern, path) && test(change.before, change.after)) change[mark] ??= reason
  }
  return [change]
}

function opens(before: unknown, after: unknown, path: readonly string[]): boolean {
  const isAmong = (fields: string[]): boolean =>
    fields.some((field) => matches(field.split('.'), path))
  const absent = isAmong(GROUPS) ? {} : undefined
  return isRecord(before ?? absent) && isRecord(after ?? absent) && !isAmong(WHOLES)
}

function matches(names: readonly string[], path: readonly string[]): boolean {
  return names.length === path.length && names.every((name, at) => [path[at], '*'].includes(name))
}
