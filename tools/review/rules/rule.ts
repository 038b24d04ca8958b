import { isDeepStrictEqual } from 'node:util'
import { listOf } from '../../base/json.js'
import { isNamed } from '../../policy/secrets.js'

/** Asked only about values that differ. The base may come from another version, so none is typed. */
export type Test = (before: unknown, after: unknown) => boolean

export interface Rule {
  /** A path of fields, in which `*` stands for any one name. */
  field: string
  mark: 'widened' | 'breaking'
  reason: string
  test: Test
}

export function widened(field: string, test: Test, reason: string): Rule {
  return { field, mark: 'widened', test, reason }
}

export function breaking(field: string, test: Test, reason: string): Rule {
  return { field, mark: 'breaking', test, reason }
}

export const changed: Test = () => true
export const set: Test = (before, after) => !before && Boolean(after)
export const unset: Test = (before, after) => set(after, before)
export const replacedOrUnset: Test = (before) => Boolean(before)
export const setOrReplaced: Test = (_, after) => Boolean(after)

export const gained: Test = (before, after) =>
  listOf(after).some((item) => !listOf(before).some((old) => isDeepStrictEqual(old, item)))
export const lost: Test = (before, after) => gained(after, before)

/** For names of variables, where `AWS_*` already covers `AWS_REGION`. */
export const gainedName: Test = (before, after) =>
  listOf(after).some(
    (name) => !isNamed(String(name).replace(/\?$/, ''), listOf(before).map(String)),
  )

/** For limits, where none is the loosest. */
export const raised: Test = (before, after) =>
  Number(after ?? Infinity) > Number(before ?? Infinity)
export const lowered: Test = (before, after) =>
  Number(after ?? -Infinity) < Number(before ?? -Infinity)
