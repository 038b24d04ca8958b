// A task's parameters as inputs, and the command that hands their values to its tool.
import { flagName, variableName } from '../../../catalog/names.js'
import type { InputDefinition } from '../../../define/inputs.js'
import { shellWord } from '../../../generate/shell.js'
import { isPlain, PLAIN_CHARACTER, PLAIN_IN_WORDS } from '../evaluated.js'
import { InputNames } from '../names.js'

/** Bash for a value, or undefined where only the tool can work it out. */
export type Fallback = (variableOf: (label: string) => string) => string | undefined

export interface Parameter {
  /** As the file calls it. */
  label: string
  /** `extra` is all that follows `--`. A `wildcard` takes the place of a `*` in the task's name. */
  kind: 'word' | 'extra' | 'option' | 'switch' | 'variable' | 'wildcard'
  description?: string
  /** Of an option, and of a switch that is on. */
  flag?: string
  offFlag?: string
  required?: boolean
  /** A function stands for a default that is not known before the run. */
  default?: string | Fallback
  list?: boolean
  options?: string[]
  /** The tool or the task would read the value as code. */
  isCode?: boolean
  pattern?: string
}

export interface Call {
  /** The program, and the words up to the task's name, which is the last. */
  words: string[]
  /** Goes before the options, if the task has parameters. */
  beforeOptions?: string
  /** Goes before the words, if the task takes any. */
  beforeWords?: string
}

interface Input extends Parameter {
  name: string
}

export function withParameters(
  call: Call,
  parameters: Parameter[],
): { inputs?: Record<string, InputDefinition>; command: string | string[]; notes: string[] } {
  const names = new InputNames()
  const all = withLateDefaults(parameters).map((each) => ({
    ...each,
    name: names.nameFor(`${each.kind} ${each.label}`, each.label),
  }))
  const hasOptions = all.some(({ flag }) => flag)
  const inputs = all.map((each) => [each.name, inputOf(each, hasOptions)] as const)
  return {
    inputs: all.length > 0 ? Object.fromEntries(inputs) : undefined,
    command: asArray(call, all) ?? asBash(call, all),
    notes: all.flatMap(notesOn),
  }
}

/** All that a script copies of the parameters. */
export function signatureOf(parameters: Parameter[]): string[] {
  return parameters.map(({ label, flag, list, required, options, default: value, isCode }) =>
    [
      required ? `<${flag ?? label}>` : `[${flag ?? label}]`,
      list && '...',
      options && `(${options.join('|')})`,
      typeof value === 'string' && `=${value}`,
      isCode && !options && '(limited)',
    ]
      .filter(Boolean)
      .join(''),
  )
}

/** An input with a default is always given, which would need each word before it worked out. */
function withLateDefaults(parameters: Parameter[]): Parameter[] {
  const firstOpen = parameters.findIndex((each) => each.kind === 'word' && !isAlwaysGiven(each))
  return parameters.map((each, index) => {
    const value = each.default
    if (firstOpen === -1 || index < firstOpen || each.kind !== 'word') return each
    if (typeof value !== 'string') return each
    const description = each.description ?? `The value of ${each.label}. Defaults to "${value}"`
    return { ...each, description, default: () => shellWord(value) }
  })
}

function isAlwaysGiven({ required, default: value }: Parameter): boolean {
  return required === true || typeof value === 'string'
}

function inputOf(parameter: Parameter, hasOptions: boolean): InputDefinition {
  const { label, kind, options, list, required } = parameter
  const value = typeof parameter.default === 'string' ? parameter.default : undefined
  const description = parameter.description ?? `The value of ${label}`
  if (kind === 'switch') {
    return { type: 'boolean', description, default: value === 'true' || undefined }
  }
  // Beside options, the tool could take an item of a list for one of them.
  const takesDashes = (list && !hasOptions) || /^-|[\r\n]/.test(value ?? '')
  return {
    type: options ? 'choice' : takesDashes ? 'text' : 'string',
    description,
    options,
    required: required || undefined,
    positional: ['word', 'variable', 'wildcard'].includes(kind) || undefined,
    list: list || undefined,
    rest: list || undefined,
    default: list && value !== undefined ? [value] : value,
    pattern: parameter.pattern ?? (isLimited(parameter) ? plainOr(value) : undefined),
  } as InputDefinition
}

function isLimited({ isCode, options, kind }: Parameter): boolean {
  return isCode === true && !options && kind !== 'switch'
}

/** The file's own default is allowed as it is. */
function plainOr(value = ''): string {
  if (isPlain(value)) return `^${PLAIN_CHARACTER}*$`
  return `^(${PLAIN_CHARACTER}*|${escapedForPattern(value)})$`
}

export function escapedForPattern(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')
}

function notesOn(input: Input): string[] {
  const { name, label, kind } = input
  const shown = kind === 'extra' ? 'What follows --' : `--${flagName(name)}`
  const isRenamed = flagName(name) !== flagName(label).replaceAll('_', '-')
  return [
    ...(isRenamed ? [`The parameter "${label}" is --${flagName(name)}.`] : []),
    ...(isLimited(input)
      ? [`${shown} would be read as code, so it takes only ${PLAIN_IN_WORDS}`]
      : []),
  ]
}

function isWord({ kind }: Parameter): boolean {
  return kind === 'word' || kind === 'extra'
}

function separators(call: Call, all: Input[]): [beforeOptions: string[], beforeWords: string[]] {
  return [
    call.beforeOptions && all.length > 0 ? [call.beforeOptions] : [],
    call.beforeWords && all.some(isWord) ? [call.beforeWords] : [],
  ]
}

/** An array drops a word that is not given, so only its last may be left out. */
function asArray(call: Call, all: Input[]): string[] | undefined {
  if (!all.every(isWord) || !all.slice(0, -1).every(isAlwaysGiven)) return undefined
  if (call.words.some((word) => word.includes('${'))) return undefined
  return [...call.words, ...separators(call, all).flat(), ...all.map(({ name }) => `\${${name}}`)]
}

function asBash(call: Call, all: Input[]): string {
  const words = all.filter(isWord)
  const switches = all.filter(({ kind }) => kind === 'switch')
  const others = all.filter(({ kind }) => kind === 'option' || kind === 'variable')
  const [beforeOptions, beforeWords] = separators(call, all)
  const line = [
    ...call.words.slice(0, -1).map(shellWord),
    withWildcards(call.words.at(-1) ?? '', all),
    ...beforeOptions,
    ...(switches.length > 0 ? ['"${flags[@]}"'] : []),
    ...others.map(argumentOf),
    ...beforeWords,
    ...words.map(argumentOf),
  ]
  return [
    ...(switches.length > 0 ? ['flags=()', ...switches.flatMap(switchLines)] : []),
    ...words.flatMap((word, index) => fillIn(word, words.slice(index + 1), all)),
    line.join(' '),
  ].join('\n')
}

function withWildcards(name: string, all: Input[]): string {
  const wildcards = all.filter(({ kind }) => kind === 'wildcard').map(argumentOf)
  if (wildcards.length === 0) return shellWord(name)
  return name
    .split('*')
    .map((text, index) => (text && shellWord(text)) + (wildcards[index] ?? ''))
    .join('')
}

function argumentOf(input: Input): string {
  const { name, label, kind, flag } = input
  if (input.list) return '"$@"'
  const variable = variableName(name)
  const lead = kind === 'variable' ? shellWord(`${label}=`) : flag ? `${shellWord(flag)} ` : ''
  const given = `${lead}"$${variable}"`
  return isAlwaysGiven(input) ? given : `\${${variable}+${given}}`
}

function switchLines({ name, flag, offFlag }: Input): string[] {
  const line = (value: boolean, word?: string): string[] =>
    word ? [`[ "$${variableName(name)}" != ${value} ] || flags+=(${shellWord(word)})`] : []
  return [...line(true, flag), ...line(false, offFlag)]
}

/** The tool takes words by their place, so one that is left out needs a value if a later one has. */
function fillIn(word: Input, later: Input[], all: Input[]): string[] {
  if (later.length === 0 || isAlwaysGiven(word)) return []
  const variableOf = (label: string): string =>
    variableName(all.find((each) => each.label === label)?.name ?? label)
  const variable = variableName(word.name)
  const value = typeof word.default === 'function' ? word.default(variableOf) : "''"
  const anyLater = later.map(({ name, list }) => `\${${list ? 1 : variableName(name)}+1}`).join('')
  const message = `Give --${flagName(word.name)} too: it comes first, and ops cannot work out its default.`
  const fill = value === undefined ? `echo '${message}' >&2; exit 2` : `${variable}=${value}`
  return [`if [ -z "\${${variable}+1}" ] && [ -n "${anyLater}" ]; then`, `  ${fill}`, 'fi']
}
