import { isRecord } from '../../../../base/json.js'
import type { Field } from '../../../../generate/emitters/panel.js'
import type { FormValues } from '../../protocol.js'
import { asText } from '../base/format.js'
import type { State } from './store.js'

export type FormValue = FormValues[string]

function toFormValue(value: unknown): FormValue {
  if (Array.isArray(value)) return value.map(asText)
  return typeof value === 'boolean' ? value : asText(value ?? '')
}

export function fromInputs(inputs: unknown): FormValues {
  const given = Object.entries(isRecord(inputs) ? inputs : {}).filter(([, value]) => value !== null)
  return Object.fromEntries(given.map(([name, value]) => [name, toFormValue(value)]))
}

export function fromEditor(fields: Field[], editor: State['editor']): FormValues {
  return Object.fromEntries(
    fields.flatMap((field) => {
      const text = field.editor && editor[field.editor]
      return text ? [[field.name, field.list ? [text] : text]] : []
    }),
  )
}

/** In the shape of the field's control, which an edit of the script may have changed. */
export function shownValue(field: Field, edits: FormValues): FormValue {
  const value = Object.hasOwn(edits, field.name) ? edits[field.name]! : toFormValue(field.default)
  if (field.list) return value === '' ? [] : [value].flat().map(String)
  return field.control === 'checkbox' ? value === true : String(value)
}

export function changedNames(fields: Field[], edits: FormValues): string[] {
  return fields
    .filter((field) => asText(shownValue(field, edits)) !== asText(shownValue(field, {})))
    .map(({ name }) => name)
}

/** Exactly what the form shows. What is left out has its default shown, and the command stays short. */
export function toSubmit(fields: Field[], edits: FormValues): FormValues {
  const entries = fields.flatMap((field): [string, FormValue][] => {
    const isUntickedAnswer = field.required && field.control === 'checkbox' && !field.list
    if (!Object.hasOwn(edits, field.name) && !isUntickedAnswer) return []
    const tidy = (text: string): string => (field.control === 'number' ? text.trim() : text)
    const shown = shownValue(field, edits)
    if (typeof shown === 'boolean') return [[field.name, shown]]
    const value = Array.isArray(shown) ? shown.map(tidy).filter(Boolean) : tidy(shown)
    return value.length > 0 || canBeEmptied(field) ? [[field.name, value]] : []
  })
  return Object.fromEntries(entries)
}

/** An emptied list is an empty list. Any other empty field shows its default, and gets that. */
export function canBeEmptied(field: Field): boolean {
  return Boolean(field.list) && field.default !== null
}
