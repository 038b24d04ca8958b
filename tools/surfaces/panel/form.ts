import { isDeepStrictEqual } from 'node:util'
import { fromText } from '../../api/inputs.js'
import { kindOfKey, type Masks } from '../../api/masks.js'
import type { Action, Arg } from '../../catalog/action.js'
import type { InputValue, InputValues } from '../../define/inputs.js'
import { commandFor, placeholderFor } from '../../generate/example-command.js'
import type { FormValues, RunRequest } from './protocol.js'

type FormValue = FormValues[string]

/** A form's values as inputs. What does not convert stays as it is, for `invoke()` to refuse. */
export function readForm({ args }: Action, { values, exact }: RunRequest): InputValues {
  const entries = Object.entries(values).flatMap(([name, typed]) => {
    const arg = args.find((candidate) => candidate.name === name)
    const value = !arg ? typed : exact ? convert(arg, typed) : readUnlessEmpty(arg, typed)
    return value === undefined ? [] : [[name, value]]
  })
  return Object.fromEntries(entries) as InputValues
}

function readUnlessEmpty(arg: Arg, typed: FormValue): InputValue | undefined {
  if (typeof typed === 'boolean') return typed
  if (typeof typed === 'string' && !arg.list) return typed === '' ? undefined : fromText(arg, typed)
  const items = (typeof typed === 'string' ? typed.split(/\r?\n/) : typed).filter(Boolean)
  return items.length === 0 ? undefined : convert(arg, items)
}

function convert(arg: Arg, typed: FormValue): InputValue {
  if (Array.isArray(typed)) return typed.map((item) => fromText(arg, item))
  return typeof typed === 'boolean' ? typed : fromText(arg, typed)
}

/** The inputs whose names say that they hold a secret. */
export function secretNames(actions: readonly Action[]): string[] {
  const names = new Set(actions.flatMap(({ args }) => args.map(({ name }) => name)))
  return [...names].filter((name) => kindOfKey(name))
}

/** Pasted into a shell, a mask would become the input. A placeholder is an error there. */
export function maskedCommand(action: Action, inputs: InputValues, masks: Masks): string {
  const shown = masks.json(inputs) as InputValues
  const names = Object.keys(inputs).filter((name) => action.args.some((arg) => arg.name === name))
  const masked = names.filter((name) => !isDeepStrictEqual(shown[name], inputs[name]))
  const plain = names.filter((name) => !masked.includes(name)).map((name) => [name, inputs[name]])
  const start = commandFor(action, Object.fromEntries(plain) as InputValues)
  return [start, ...masked.map(placeholderFor)].join(' ')
}
