import { isRecord, type Json } from '../base/json.js'
import { quote } from '../base/text.js'
import { LIMITS } from '../define/limits.js'

/** One value from each list of a step's `matrix`. */
export type Combination = Record<string, Json>

/** What is wrong with the lists, to follow "the matrix". `tooLarge` if they are past the limit. */
export function matrixFault(lists: unknown): { message: string; tooLarge?: true } | undefined {
  if (!isRecord(lists) || Object.keys(lists).length === 0) {
    return { message: `must map names to lists, but is ${quote(lists)}.` }
  }
  let count = 1
  for (const [name, list] of Object.entries(lists)) {
    if (!/^[a-z][a-zA-Z0-9]*$/.test(name)) {
      return { message: `has the name ${quote(name)}. Use camelCase, as for an input.` }
    }
    if (!Array.isArray(list)) {
      const hint =
        typeof list === 'string' ? " A command gives one with outputFormat: 'lines'." : ''
      return { message: `must have a list for "${name}", but has ${quote(list)}.${hint}` }
    }
    count *= list.length
  }
  if (count <= LIMITS.matrixRuns) return undefined
  const message = `has ${count} combinations, and the limit is ${LIMITS.matrixRuns}. Give each run more to do.`
  return { message, tooLarge: true }
}

/** The first list varies slowest, as in nested loops. */
export function combinationsOf(lists: Readonly<Record<string, readonly Json[]>>): Combination[] {
  return Object.entries(lists).reduce<Combination[]>(
    (partial, [name, list]) =>
      partial.flatMap((each) => list.map((one) => ({ ...each, [name]: one }))),
    [{}],
  )
}

/** A value as a variable or a label has it. */
export function matrixText(value: Json): string {
  return typeof value === 'string' ? value : JSON.stringify(value)
}
