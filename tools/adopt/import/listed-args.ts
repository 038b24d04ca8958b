// The `args` of an action in a hand-written actions.json, as inputs.
import type { SyntaxNode } from 'unbash'
import { isRecord, listOf } from '../../base/json.js'
import type { InputDefinition } from '../../define/inputs.js'
import { nodesIn, parseBash, wordsOf } from '../../process/bash/syntax.js'
import { fromText } from '../../run/admission/from-text.js'
import { pick, scalarText, Skip, textOf, type Fields } from './entry.js'
import { takesPattern } from './evaluated.js'
import type { Scope } from './scope.js'
import type { Template, Value } from './shell-line.js'

const COPIED_OF_ARG = ['editor', 'pattern', 'maxLength', 'minimum', 'maximum', 'exists']
const TYPE_SYNONYMS = new Map([
  ['int', 'integer'],
  ['float', 'number'],
  ['bool', 'boolean'],
  ['file', 'path'],
])

export function declareArgs({ args, ...others }: Fields, scope: Scope): Map<string, Value> {
  const isNamed = (name: string): boolean => JSON.stringify(others).includes(`\${${name}}`)
  if (Array.isArray(args) && args.some((arg) => !isRecord(arg) && !isNamed(String(arg)))) {
    throw new Skip('Its "args" must describe inputs. Put fixed arguments into its "command".')
  }
  const all = isRecord(args)
    ? Object.entries(args).map(([name, arg]) => ({ name, ...(isRecord(arg) ? arg : {}) }))
    : listOf(args).map((arg) => (isRecord(arg) ? arg : { name: arg }))
  return new Map(
    all.map((arg: Fields) => {
      const name = scalarText(arg.name, 'args')
      return [name, scope.input(`arg:${name}`, name, toInput(name, arg))]
    }),
  )
}

function toInput(name: string, arg: Fields): InputDefinition {
  const options = listOf(arg.options ?? arg.enum ?? arg.choices).map((option) =>
    scalarText(option, 'options'),
  )
  const given = scalarText(arg.type ?? 'string', 'type')
  const list = arg.list === true || given === 'array'
  const defaults = listOf(arg.default)
    .map((value) => scalarText(value, 'default'))
    .filter(Boolean)
  let type =
    options.length > 0
      ? 'choice'
      : given === 'array'
        ? 'string'
        : (TYPE_SYNONYMS.get(given) ?? given)
  if (takesPattern({ type }) && defaults.some((value) => /^-|[\r\n]/.test(value))) type = 'text'
  const typed = defaults.map((value) => fromText({ type }, value))
  return {
    type,
    description: textOf(arg.description) ?? `The value of ${name}`,
    ...(options.length > 0 && { options }),
    // A command line gets the items of a list as arguments only through "$@".
    ...(list && { list, rest: true }),
    ...(typed.length > 0
      ? { default: list ? typed : typed[0] }
      : arg.required === true && { required: true }),
    ...pick(arg, COPIED_OF_ARG),
  } as InputDefinition
}

/** `${HOME}`, and a variable that the command sets, belong to the shell. */
export function undeclared(name: string, command: string, scope: Scope): Template | undefined {
  if (!/^[a-z]\w*$/.test(name) || name.startsWith('npm_')) return undefined
  if (nodesIn(parseBash(command)).flatMap(variablesSetBy).includes(name)) return undefined
  scope.notes.add(`\${${name}} is not among its "args", and is now a required input.`)
  return [scope.input(`arg:${name}`, name, toInput(name, { required: true }))]
}

function variablesSetBy(node: SyntaxNode): string[] {
  if (node.type === 'Assignment') return [node.name]
  if (node.type === 'For' || node.type === 'Select') return [node.name.value]
  if (node.type === 'ArithmeticBinary' && node.operator === '=') {
    return node.left.type === 'ArithmeticWord' ? [node.left.value] : []
  }
  if (node.type !== 'Command') return []
  const [program = '', ...args] = wordsOf(node)
  if (/^(read|mapfile|readarray|getopts|local|declare)$/.test(program)) return args
  if (program === 'printf' && args[0] === '-v') return args.slice(1, 2)
  // As in `env name=value`, or in the code of `sh -c`.
  const inner = /^-\w*c$/.test(args[0] ?? '') ? nodesIn(parseBash(args[1] ?? '')) : []
  const assigned = args.flatMap((arg) => /^(\w+)=/.exec(arg)?.[1] ?? [])
  return [...assigned, ...inner.flatMap(variablesSetBy)]
}
