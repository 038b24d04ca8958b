import { isRecord, listOf } from '../../../base/json.js'
import { scalarText, Skip, textOf } from '../entry.js'
import type { Scope } from '../scope.js'
import type { Value } from '../shell-line.js'

/** What `${input:id}` stands for, given the `inputs` of a tasks.json. */
export function taskInput(id: string, inputs: unknown, scope: Scope): Value {
  const input = listOf(inputs)
    .filter(isRecord)
    .findLast((each) => each.id === id)
  if (!input) {
    throw new Skip(`It uses \${input:${id}}, which the file does not define. Add it to "inputs".`)
  }
  if (input.type !== 'promptString' && input.type !== 'pickString') {
    throw new Skip(`Only VS Code can work out \${input:${id}}. Make it a promptString.`)
  }
  if (input.password === true) return scope.secret(id)

  const key = `input:${id}`
  const description = textOf(input.description) ?? `The value of ${id}`
  const initial = input.default === undefined ? undefined : scalarText(input.default, 'default')
  if (input.type === 'promptString') {
    const type = /^-|[\r\n]/.test(initial ?? '') ? 'text' : 'string'
    const fallback = initial === undefined ? { required: true } : { default: initial || undefined }
    if (initial?.trim().includes(' ')) {
      scope.notes.add(`The value of "${id}" is one argument, even with spaces in it.`)
    }
    return scope.input(key, id, { type, description, ...fallback })
  }

  const all = listOf(input.options).map((option) =>
    scalarText(isRecord(option) ? option.value : option, 'options'),
  )
  const options = [...new Set(all.filter(textOf))]
  const mayBeEmpty = all.some((option) => !textOf(option))
  const hasDefault = initial !== undefined && options.includes(initial)
  if (mayBeEmpty) {
    const how = hasDefault ? 'remove its default, and leave it out' : 'leave it out'
    scope.notes.add(`For the empty option of "${id}", ${how}.`)
  }
  if (options.some((option) => /[$`"'\\;&|<>*~]/.test(option))) {
    scope.notes.add(`The options of "${id}" arrive as text: no shell reads their quotes or signs.`)
  }
  const fallback = hasDefault ? { default: initial } : mayBeEmpty ? {} : { required: true }
  const value = scope.input(key, id, { type: 'choice', description, options, ...fallback })
  return { ...value, splits: options.some((option) => option.includes(' ')) }
}
