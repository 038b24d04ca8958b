import { isRecord } from '../../../base/json.js'
import type { Field } from '../../../generate/emitters/panel.js'
import type { FormValues } from '../protocol.js'
import { asText } from './format.js'
import type { State } from './store.js'

export type FormValue = FormValues[string]

export function toFormValue(value: unknown): FormValue {
  if (Array.isArray(value)) return value.map(asText)
  return typeof value === 'boolean' ? value : asText(value ?? '')
}

/** Recorded inputs as a form's values, without those that the action no longer has. */
export function fromInputs(fields: Field[], inputs: unknown): FormValues {
  const given = Object.entries(isRecord(inputs) ? inputs : {})
  return Object.fromEntries(
    given
      .filter(([name]) => fields.some((field) => field.name === name))
      .map(([name, value]) => [name, toFormValue(value)]),
  )
}

export function fromEditor(fields: Field[], editor: State['editor']): FormValues {
  return Object.fromEntries(
    fields.flatMap((field) => {
      const text = field.editor && editor[field.editor]
      return text ? [[field.name, field.list ? [text] : text]] : []
    }),
  )
}

export function shownValue(field: Field, edits: FormValues): FormValue {
  return Object.hasOwn(edits, field.name) ? edits[field.name]! : toFormValue(field.default)
}

/**
 * A field that the user did not edit is not sent, so its default applies and the command to copy
 * stays short.
 */
export function toSubmit(fields: Field[], edits: FormValues): FormValues {
  const entries = fields.flatMap((field): [string, FormValue][] => {
    const value = shownValue(field, edits)
    if (Object.hasOwn(edits, field.name)) {
      return [[field.name, Array.isArray(value) ? value.filter(Boolean) : value]]
    }
    const isUntickedAnswer = field.required && field.control === 'checkbox' && !field.list
    return isUntickedAnswer ? [[field.name, false]] : []
  })
  return Object.fromEntries(entries)
}
