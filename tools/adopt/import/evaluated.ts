// No quoting protects a value that the command itself reads as code, as `sh -c` and `ssh` do.
import type { SyntaxNode } from 'unbash'
import { traitsOf } from '../../catalog/input-types.js'
import { flagName } from '../../catalog/names.js'
import { MARK, placesIn } from '../../process/bash/places.js'
import { childrenOf, nodesIn, parseBash, wordsOf } from '../../process/bash/syntax.js'
import type { Scope } from './scope.js'
import { marked, valuesOf, type Template, type Value } from './shell-line.js'

export const PLAIN_CHARACTER = '[\\w@%+=:,./-]'
export const PLAIN_IN_WORDS = 'letters, digits and _@%+=:,./-'
const PLAIN_TEXT = `^${PLAIN_CHARACTER}*$`
const VARIABLE = /\$(?:\{[\w@*]+[^{}]*\}|\w+|[@*])/g

/** A mark with the number of its value, which can be found again in a word of the syntax tree. */
const NUMBERED_MARK = new RegExp(`${MARK}(\\d+)${MARK}`, 'g')
const SHELL = /(^|\/)((ba|z|da|k|fi|t?c)?sh|nu)$/
const INTERPRETER = /(^|\/)(su|node|python[\d.]*|perl|ruby|php|psql|mysql)$/
const CODE_FLAG = /^(-[a-z]*[cep][a-z]*|-r|--eval|--command)$/
const EVALUATES_ALL = /(^|[/\\])(eval|let|ssh|[gm]?awk|(pwsh|powershell|cmd)(\.exe)?)["']?$/

/** Limits each such input to plain characters. False if there is one that cannot be limited. */
export function limitEvaluatedInputs(scope: Scope, line: Template): boolean {
  let allAreLimited = true
  for (const { input: name = '' } of evaluatedValues(line)) {
    const input = scope.inputs.get(name)
    if (!input || !traitsOf(input).takesFreeText) continue
    const isText = takesPattern(input)
    if (isText && input.pattern) continue
    const start = `The command reads --${flagName(name)} as code`
    if (isText && !input.editor && [input.default ?? []].flat().every(isPlain)) {
      scope.inputs.set(name, { ...input, pattern: PLAIN_TEXT })
      scope.notes.add(`${start}, so it takes only ${PLAIN_IN_WORDS}`)
    } else {
      scope.notes.add(`${start}. Give it only values that you trust: it is no agent tool.`)
      allAreLimited = false
    }
  }
  return allAreLimited
}

/** Any variable counts, since a script may copy a value from one into another. */
export function evaluatesVariables(script: string): boolean {
  const template = script
    .replaceAll(MARK, '')
    .split(VARIABLE)
    .flatMap((text, index): Template => (index === 0 ? [text] : [{ expansion: '' }, text]))
  // Arithmetic reads a variable as code even without its `$`.
  return script.includes('((') || evaluatedValues(template).length > 0
}

export function takesPattern<Input extends { type: string }>(
  input: Input,
): input is Input & { type: 'string' | 'text' } {
  return 'pattern' in traitsOf(input).ownFields
}

export function isPlain(value: string): boolean {
  return new RegExp(PLAIN_TEXT).test(value)
}

export function evaluatedValues(template: Template): Value[] {
  const places = placesIn(marked(template))
  let count = 0
  const numbered = marked(template).replaceAll(MARK, () => `${MARK}${count++}${MARK}`)
  const code = nodesIn(parseBash(numbered)).flatMap(codeIn).join(' ')
  const inCode = new Set([...code.matchAll(NUMBERED_MARK)].map(([, index]) => Number(index)))
  return valuesOf(template).filter((_, index) => inCode.has(index) || places[index]?.evaluation)
}

/** The text that a command or a pipeline gives to a program as code. */
function codeIn(node: SyntaxNode): string[] {
  if (node.type === 'Pipeline') {
    // As in `echo x | sh`.
    const shell = node.commands.findLastIndex((command) => nodesIn(command).some(startsShell))
    return node.commands.slice(0, Math.max(shell, 0)).flatMap(textIn)
  }
  if (node.type !== 'Command') return []
  const words = wordsOf(node)
  // Without its backslashes, a Windows path would no longer end in the name of its program.
  const written = [node.name, ...node.args].map((word) => word?.text ?? '')
  const takesCode = (end: number): boolean =>
    [words, written].some((spelling) => takesCodeNext(spelling.slice(0, end)))
  const args = written.filter((word, index) => word.includes(MARK) && takesCode(index))
  const readsStdin = takesCode(words.length) || runsStdin(words)
  const stdin = node.redirects.filter(({ operator }) => operator.startsWith('<'))
  return [...args, ...(readsStdin ? stdin.flatMap(textIn) : [])]
}

function startsShell(node: SyntaxNode): boolean {
  if (node.type !== 'Command') return false
  const words = wordsOf(node)
  return SHELL.test(words[0] ?? '') || (words[0] === 'sudo' && runsStdin(words))
}

/** A shell or an interpreter that is given no file runs what it reads, as in `bash <<EOF`. */
function runsStdin(words: string[]): boolean {
  const last = words.findLast((word) => !word.startsWith('-')) ?? ''
  return SHELL.test(last) || INTERPRETER.test(last)
}

function textIn(node: SyntaxNode): string[] {
  return 'text' in node ? [node.text] : childrenOf(node).flatMap(textIn)
}

/** Whether the word after these is code: `ssh host`, or an interpreter with flags such as `-c`. */
function takesCodeNext(words: string[]): boolean {
  if (words.some((word) => EVALUATES_ALL.test(word))) return true
  const start = words.findLastIndex((word) => SHELL.test(word) || INTERPRETER.test(word))
  if (start === -1) return false
  const flags = words.slice(start + 1)
  const isDatabase = /sql$|su$/.test(words[start] ?? '')
  // After a file to run, the flags are that file's. `-o pipefail` names no file.
  const namesFile = flags.some(
    (word, index) => !word.startsWith('-') && !/^-[a-z]*o$/.test(flags[index - 1] ?? ''),
  )
  if (namesFile) return isDatabase && CODE_FLAG.test(flags.at(-1) ?? '')
  return flags.some((flag) => CODE_FLAG.test(flag))
}
