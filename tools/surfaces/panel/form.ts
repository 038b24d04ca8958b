import { fromText } from '../../api/inputs.js'
import type { Action, Arg } from '../../catalog/action.js'
import type { InputValue, InputValues } from '../../define/inputs.js'
import type { FormValues } from './protocol.js'

/** A form's values as inputs. What does not convert stays as it is, for `invoke()` to refuse. */
export function readForm({ args }: Action, values: FormValues): InputValues {
  const entries = Object.entries(values).flatMap(([name, typed]) => {
    const arg = args.find((candidate) => candidate.name === name)
    const value = arg ? readField(arg, typed) : typed
    return value === undefined ? [] : [[name, value]]
  })
  return Object.fromEntries(entries) as InputValues
}

function readField(arg: Arg, typed: FormValues[string]): InputValue | undefined {
  if (typeof typed === 'boolean') return typed
  if (typeof typed === 'string' && !arg.list) return typed === '' ? undefined : fromText(arg, typed)
  const items = (typeof typed === 'string' ? typed.split(/\r?\n/) : typed).filter(Boolean)
  return items.length === 0 ? undefined : items.map((item) => fromText(arg, item))
}
