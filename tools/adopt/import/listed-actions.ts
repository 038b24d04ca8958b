// A hand-written actions.json.
import { isRecord, listOf } from '../../base/json.js'
import { didYouMean } from '../../base/suggest.js'
import type { Definition } from '../../catalog/action.js'
import { ACTION_FIELDS } from '../../catalog/fields/action.js'
import { editorVariable } from './editor-variables.js'
import {
  describeCommand,
  entryOf,
  pick,
  scalarText,
  Skip,
  textOf,
  type Draft,
  type Entry,
  type Fields,
} from './entry.js'
import { bodyOf } from './invocation.js'
import { declareArgs, undeclared } from './listed-args.js'
import { InputNames } from './names.js'
import { parseTemplate, Scope } from './scope.js'
import type { Template } from './shell-line.js'

const CONVERTED = ['id', 'name', 'description', 'command', 'args', 'cwd', 'env', 'secrets', 'needs']
// `toolName` and `aliases` are not copied since they could clash, nor `calls` since only `run` can use it.
const COPIED = Object.keys(ACTION_FIELDS).filter(
  (field) => ![...CONVERTED, 'inputs', 'toolName', 'aliases', 'calls'].includes(field),
)
const GUARDS = ['confirm', 'effect', 'callers', 'sandbox']

/** `actions` is a list, or a map by id. */
export function actionEntries(actions: unknown): Entry[] {
  const pairs = isRecord(actions)
    ? Object.entries(actions)
    : listOf(actions).map((each) => ['', each] as const)
  return pairs.map(([key, value], index) => {
    const action = isRecord(value) ? value : {}
    const name = textOf(action.id) ?? textOf(key) ?? textOf(action.name) ?? `action ${index + 1}`
    return entryOf(name, () => convert(action, name))
  })
}

function convert(action: Fields, name: string): Draft {
  const written = listOf(action.command).map((word) => scalarText(word, 'command'))
  const text = written.join(' ')
  if (text.trim() === '') throw new Skip('It has no command. Give it one.')
  if (action.source && text.startsWith('.ops/ops run ')) {
    throw new Skip('It was generated from a script.')
  }

  const env = Object.entries(isRecord(action.env) ? action.env : {})
  const scope = new Scope(
    new InputNames(),
    '.',
    env.map(([variable]) => variable),
  )
  const args = declareArgs(action, scope)
  const parse = (template: string): Template =>
    parseTemplate(template, (placeholder) => {
      const arg = args.get(placeholder.replace(/^input:/, ''))
      return arg
        ? [arg]
        : (editorVariable(placeholder, scope) ?? undeclared(placeholder, text, scope))
    })
  const { secrets = [], ...body } = bodyOf(scope, {
    program: Array.isArray(action.command) ? { words: written.map(parse) } : { line: parse(text) },
    cwd: parse(scalarText(action.cwd ?? '', 'cwd')),
    env: env.map(([variable, value]) => [variable, parse(scalarText(value ?? '', 'env'))]),
  })

  const confirm = noteUnknownFields(action, scope)
  const declared = listOf(action.secrets).map((secret) => scalarText(secret, 'secrets'))
  const all = [
    ...new Set([
      ...declared,
      ...secrets.filter((each) => !declared.includes(each.replace('?', ''))),
    ]),
  ]
  return {
    // The copied fields are checked with the whole definition, before anything is written.
    definition: {
      name: textOf(action.name) ?? name,
      description: textOf(action.description) ?? describeCommand(text),
      confirm,
      ...pick(action, COPIED),
      secrets: all.length > 0 ? all : undefined,
      ...body,
    } satisfies Definition,
    dependsOn: listOf(action.needs).map((other) => scalarText(other, 'needs')),
    order: 'needs',
    notes: [...scope.notes],
  }
}

/** True where an unknown field seems to ask for approval, which must not get lost. */
function noteUnknownFields(action: Fields, scope: Scope): true | undefined {
  let confirm: true | undefined
  for (const [field, value] of Object.entries(action)) {
    if (CONVERTED.includes(field) || COPIED.includes(field)) continue
    const guard = didYouMean(field, GUARDS)
    if (guard) throw new Skip(`Its field "${field}" is unknown, and may be a guard.${guard}`)
    if (value && /confirm|approv|danger|destructive/i.test(field)) {
      confirm = true
      scope.notes.add(`Its field "${field}" is taken to mean confirm: true.`)
    } else {
      scope.notes.add(`Its field "${field}" is left out.${didYouMean(field, COPIED)}`)
    }
  }
  return confirm
}
