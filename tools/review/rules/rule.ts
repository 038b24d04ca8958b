import { isDeepStrictEqual } from 'node:util'
import { listOf } from '../../base/json.js'
import { isNamed } from '../../catalog/secret-names.js'
import { CALLERS } from '../../define/caller.js'

/** Called only for values that differ. They are untyped, since another version may have written the base. */
export type Test = (before: unknown, after: unknown) => boolean

export interface Rule {
  /** The names that lead to the field, where `*` stands for any one name. */
  path: readonly string[]
  mark: 'widened' | 'breaking'
  reason: string
  test: Test
  /** By default a rule judges each action that changed. It may also judge new ones, or only tools. */
  scope?: 'also new actions' | 'only agent tools'
}

/** A field's rules, or why no change to it is marked. Of two rules with one mark, the first wins. */
type Judgement = readonly Rule[] | { unmarked: string }

export function widened(test: Test, reason: string, scope?: Rule['scope']): Rule {
  return { path: [], mark: 'widened', test, reason, scope }
}

export function breaking(test: Test, reason: string, scope?: Rule['scope']): Rule {
  return { path: [], mark: 'breaking', test, reason, scope }
}

/** The rules of an object's fields. A key of `Shape` that has no judgement does not compile. */
export function byField<Shape>(
  table: NoInfer<Record<keyof NonNullable<Shape>, Judgement>>,
): Rule[] {
  return Object.entries<Judgement>(table).flatMap(([name, rules]) =>
    'unmarked' in rules ? [] : under(name, rules),
  )
}

/** The same rules for each entry of a map, whatever its name. */
export function eachEntry(...rules: Rule[]): Rule[] {
  return under('*', rules)
}

function under(name: string, rules: readonly Rule[]): Rule[] {
  return rules.map((rule) => ({ ...rule, path: [name, ...rule.path] }))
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

/** For a limit. A limit that is not set counts as the loosest. */
export const raised: Test = (before, after) =>
  Number(after ?? Infinity) > Number(before ?? Infinity)
export const lowered: Test = (before, after) =>
  Number(after ?? -Infinity) < Number(before ?? -Infinity)

/** For `callers`. A list that is not set allows all. */
export const moreCallers: Test = (before, after) => gained(before ?? CALLERS, after ?? CALLERS)
export const dropsAgent: Test = (before, after) =>
  listOf(before ?? CALLERS).includes('agent') && !listOf(after ?? CALLERS).includes('agent')
