// How VS Code starts a task.
import { posix } from 'node:path'
import { isRecord, listOf } from '../../../base/json.js'
import { scalarText, Skip } from '../entry.js'
import type { Program } from '../invocation.js'
import { joinWords, marked, quoted, valuesOf, type Template } from '../shell-line.js'

export type Task = Record<string, unknown>
type Parse = (text: string) => Template

const RUN_BY_VS_CODE = ['shell', 'process', 'cppbuild']

/** Undefined for a task without a command. */
export function programOf(task: Task, manager: string, parse: Parse): Program | undefined {
  const type = task.type === undefined ? undefined : scalarText(task.type, 'type')
  if (type && !RUN_BY_VS_CODE.includes(type)) {
    return { words: extensionWords(type, task, manager).map(parse) }
  }
  const command = textIn(task.command ?? '', 'command')
  if (command.trim() === '') return undefined
  const args = listOf(task.args)
  const isLine = args.length === 0 && !isRecord(task.command)
  // A task without a type starts a process, but a whole command line can only mean a shell.
  if (type === 'process' || (!type && !(isLine && /\s/.test(command)))) {
    return { words: [command, ...args.map((arg) => textIn(arg, 'args'))].map(parse) }
  }
  const words = (): Template[] => [task.command, ...args].map((word) => shellArgument(word, parse))
  return inShell(isLine ? parse(command) : joinWords(words()), task.options, parse)
}

function extensionWords(type: string, task: Task, manager: string): string[] {
  const field = (name: string): string => scalarText(task[name], name)
  const args = listOf(task.args).map((arg) => textIn(arg, 'args'))
  switch (type) {
    case 'npm':
      return task.script === 'install' ? [manager, 'install'] : [manager, 'run', field('script')]
    case 'gulp':
    case 'grunt':
    case 'jake':
      return [type, field('task'), ...args]
    case 'cargo':
      return [type, field('command'), ...args]
    case 'typescript':
      return ['tsc', '-p', field('tsconfig'), ...(task.option === 'watch' ? ['--watch'] : [])]
    default:
      throw new Skip(
        `Its type, "${type}", is run by an extension of VS Code. Make it a shell task.`,
      )
  }
}

/** Text, a list of words, or `{ value, quoting }`. */
function textIn(word: unknown, field: string): string {
  return listOf(isRecord(word) ? word.value : word)
    .map((part) => scalarText(part, field))
    .join(' ')
}

function shellArgument(word: unknown, parse: Parse): Template {
  const template = parse(textIn(word, 'args')).map((part) =>
    typeof part === 'string' ? part : { ...part, splits: false },
  )
  const quoting = isRecord(word) ? (word.quoting ?? 'strong') : undefined
  if (quoting === 'weak') return ['"', ...template, '"']
  if (quoting === 'escape') {
    return template.map((part) =>
      typeof part === 'string' ? part.replace(/[ "']/g, '\\$&') : part,
    )
  }
  return quoting || needsQuotes(marked(template)) ? quoted(template) : template
}

/** VS Code quotes a word only for a space outside of quotes, so `*.ts`, `$HOME` and `&&` work. */
function needsQuotes(word: string): boolean {
  if (/^(["']).*\1$/s.test(word)) return false
  return /[ "']/.test(word.replace(/'[^']*'|"[^"]*"|\\["']/g, ''))
}

function inShell(line: Template, options: unknown, parse: Parse): Program {
  const shell = isRecord(options) && isRecord(options.shell) ? options.shell : {}
  const executable = scalarText(shell.executable ?? 'bash', 'executable')
  const given = listOf(shell.args).map((arg) => scalarText(arg, 'args'))
  const args =
    shell.executable && given.length > 0 ? given : [...given.filter((arg) => arg !== '-c'), '-c']
  const name = posix.basename(executable)
  if (name === 'bash' && args.join() === '-c') return { line }
  const words = [executable, ...args].map(parse)
  const readsLikeBash = /^(ba|z|da|k)?sh$/.test(name) && valuesOf(words.flat()).length === 0
  return readsLikeBash ? { line, shell: [executable, ...args] } : { words: [...words, line] }
}
