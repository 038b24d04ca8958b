// From how a source starts a program to the fields of an action that does the same.
import { posix } from 'node:path'
import type { Definition } from '../../catalog/action.js'
import { looksSecret } from '../../policy/secrets.js'
import { Skip } from './entry.js'
import { limitEvaluatedInputs } from './evaluated.js'
import { secretsNamedIn, type Scope } from './scope.js'
import {
  joinWords,
  leniency,
  marked,
  quoted,
  toBash,
  valuesOf,
  type Template,
} from './shell-line.js'

/** A program with its arguments, or a line for bash or for another `shell` of its family. */
export type Program = { words: Template[] } | { line: Template; shell?: string[] }

export interface Invocation {
  program: Program
  cwd: Template
  env: [name: string, value: Template][]
}

export type Body = Pick<Definition, 'command' | 'cwd' | 'env' | 'inputs' | 'secrets' | 'agentTool'>

const RUNS_AN_ACTION = /(^|[\s;&|(/'"])(ops(\.js)?|ops-as-code[@\w.]*)["']?\s+(run|call)\b/

export function refuseCallOfOps(command: string): void {
  if (!RUNS_AN_ACTION.test(command)) return
  throw new Skip(
    'It runs an action of ops already, so an action for it could loop. Run that action.',
  )
}

/** `onMac` is given where macOS differs. Either may be undefined: that system has no command. */
export function bodyOf(
  scope: Scope,
  ...systems: [Invocation] | [onLinux: Invocation | undefined, onMac: Invocation | undefined]
): Body {
  const invocations = systems.flatMap((each) => each ?? [])
  const lines = invocations.map(({ program }) => lineOf(program))
  for (const line of lines) refuseCallOfOps(marked(line))
  const mayBeTool = lines.map((line) => limitEvaluatedInputs(scope, line)).every(Boolean)

  const [only] = systems
  const { command, cwd } =
    systems.length === 1 && only ? simple(scope, only) : bySystem(scope, systems)
  const named = lines.flatMap((line) => secretsNamedIn(marked(line)))
  const secrets = [...scope.secrets, ...named.filter((name) => !scope.env.has(name.slice(0, -1)))]
  return {
    ...(mayBeTool ? {} : { agentTool: false }),
    cwd: cwd === '.' ? undefined : cwd,
    env: scope.env.size > 0 ? Object.fromEntries(scope.env) : undefined,
    secrets: secrets.length > 0 ? [...new Set(secrets)] : undefined,
    inputs: scope.inputs.size > 0 ? Object.fromEntries(scope.inputs) : undefined,
    command,
  }
}

function simple(scope: Scope, { program, cwd, env }: Invocation): Pick<Body, 'command' | 'cwd'> {
  const setUp: string[] = []
  for (const [name, value] of env) {
    const setting = asSetting(value)
    if (setting === undefined) setUp.push(exportLine(scope, name, value))
    else scope.env.set(name, setting)
    if (setting && valuesOf(value).length === 0 && looksSecret(name, setting)) {
      scope.notes.add(`The value of ${name} was copied. If it is a secret, move it to "secrets".`)
    }
  }
  const folder = asSetting(cwd)
  if (folder === undefined) setUp.push(cdLine(scope, cwd))
  const before = [...scope.preamble, ...setUp]
  const words = before.length === 0 && 'words' in program ? asArray(program.words) : undefined
  return { cwd: fromRoot(scope, folder ?? ''), command: words ?? script(scope, program, before) }
}

/** The command picks the system when it runs, since generated files must be the same on every machine. */
function bySystem(
  scope: Scope,
  systems: (Invocation | undefined)[],
): Pick<Body, 'command' | 'cwd'> {
  const [onLinux, onMac] = systems.map((invocation) => {
    if (!invocation) return 'echo "There is no command for this system." >&2; exit 1'
    const { program, cwd, env } = invocation
    const setUp = env.map(([name, value]) => exportLine(scope, name, value))
    if (cwd.length > 0) setUp.push(cdLine(scope, cwd))
    const command = script(scope, program, [...scope.preamble, ...setUp])
    return Array.isArray(command)
      ? command.map((word) => marked(quoted([word]))).join(' ')
      : command
  })
  const command = ['if [ "$(uname)" = Darwin ]; then', onMac, 'else', onLinux, 'fi'].join('\n')
  return { cwd: scope.folder, command }
}

function script(scope: Scope, program: Program, before: string[]): string | string[] {
  const line = bash(scope, lineOf(program))
  if ('words' in program) return [...before, line].join('\n')
  if (program.shell) return [...program.shell, [...before, line].join('\n')]
  const lenient = leniency(marked(program.line))
  return [...before, ...(lenient ? [lenient] : []), line].join('\n')
}

function lineOf(program: Program): Template {
  return 'line' in program ? program.line : joinWords(program.words.map(quoted))
}

function bash(scope: Scope, template: Template): string {
  for (const value of valuesOf(template)) scope.provide(value)
  return toBash(template)
}

function exportLine(scope: Scope, name: string, value: Template): string {
  if (!/^[A-Za-z_]\w*$/.test(name)) {
    throw new Skip(`Bash cannot set the variable "${name}". Rename it.`)
  }
  return `export ${name}=${bash(scope, quoted(value))}`
}

function cdLine(scope: Scope, folder: Template): string {
  // Without an argument, cd would go to the home folder.
  const always = folder.map((part) =>
    typeof part === 'string' ? part : { ...part, optional: false },
  )
  return `cd -- ${bash(scope, quoted(always))} || exit`
}

/** An array can hold an input only as a whole element. */
function asArray(words: Template[]): string[] | undefined {
  const elements = words.map((word) => {
    const [value] = valuesOf(word)
    if (!value) return /^\$\{\w+\}$/.test(marked(word)) ? undefined : marked(word)
    const isInput = word.length === 1 && /^(INPUT_|@)/.test(value.expansion)
    return isInput && value.input ? `\${${value.input}}` : undefined
  })
  return elements.every((element) => element !== undefined) ? elements : undefined
}

function asSetting(template: Template): string | undefined {
  const parts = template.map((part) => (typeof part === 'string' ? part : part.setting))
  return parts.includes(undefined) ? undefined : parts.join('')
}

function fromRoot({ folder }: Scope, cwd: string): string {
  const path = cwd.replaceAll('\\', '/')
  if (/^(\/|\$\{env:)/.test(path)) return path
  const inRoot = /^\$\{workspaceFolder\}(\/.*)?$/s.exec(path)
  if (!inRoot && path.startsWith('${workspaceFolder}')) return path
  return posix
    .join(inRoot ? `.${inRoot[1] ?? ''}` : posix.join(folder, path), '.')
    .replace(/\/$/, '')
}
