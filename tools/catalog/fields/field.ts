// What an entry of the tables in this folder holds, and what is derived from a table.
import { fields, FLAG, type Schema } from '../schema/parts.js'

export interface DescribedField {
  /** The field's description in schemas/actions.schema.json. */
  about: string
  /** What a script may write. */
  schema: Schema
  required?: true
}

export interface Field<Written, Stored, Context> extends DescribedField {
  /** The key in actions.json, if it is not the field's name. */
  storedAs?: string
  /** What actions.json holds for a value that a script sets. Defaults to that value. */
  store?: (value: Written, context: Context) => Stored | undefined
  /** What actions.json holds when a script sets none. Without it, the key is left out. */
  fallback?: (context: Context) => Stored
  /** A script may give a function. Everywhere else, a function is reported as a mistake. */
  takesFunction?: true
}

/** One entry for each key of `Written`, so that a field without an entry does not compile. */
export type FieldTable<Written, Stored, Context = undefined> = {
  [Name in keyof Written]-?: Field<
    NonNullable<Written[Name]>,
    Name extends keyof Stored ? Stored[Name] : unknown,
    Context
  >
}

export type AnyFieldTable<Context = never> = Record<string, Field<never, unknown, Context>>

export const trueOrAbsent = (value: boolean): true | undefined => value || undefined

/** A flag that is off by default. actions.json has its key only when it is on. */
export function optIn(about: string): Field<boolean, true, unknown> {
  return { about, schema: { ...FLAG, stored: { const: true } }, store: trueOrAbsent }
}

/** The schema of an object that has the fields of a table, and no others. */
export function schemaOf(table: Record<string, DescribedField>): Schema {
  const entries = Object.entries(table)
  return fields(
    Object.fromEntries(entries.map(([name, { schema }]) => [name, schema])),
    entries.filter(([, { required }]) => required).map(([name]) => name),
  )
}

/**
 * What a script wrote, as actions.json holds it. Keys come in the table's order, so that
 * reordering a script changes no generated file.
 */
export function storeFields<Context>(
  table: AnyFieldTable<Context>,
  written: object,
  context: Context,
): Record<string, unknown> {
  const stored: Record<string, unknown> = {}
  for (const [name, { storedAs = name, store, fallback }] of Object.entries(table)) {
    const given = (written as Record<string, unknown>)[name] ?? undefined
    const converted = given !== undefined && store ? store(given as never, context) : given
    const value = converted ?? fallback?.(context)
    if (value !== undefined) stored[storedAs] = value
  }
  return stored
}
