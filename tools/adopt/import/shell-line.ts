// Turns a command with placeholders into bash. A value is only ever referred to by its variable,
// so bash never parses one.
import type { SyntaxNode } from 'unbash'
import { shellWord } from '../../generate/shell.js'
import { keepLastCharacterLiteral, MARK, placesIn, type Place } from '../../process/bash/places.js'
import { nodesIn, parseBash, wordsOf } from '../../process/bash/syntax.js'
import { Skip } from './entry.js'

/** What a placeholder stands for. */
export interface Value {
  /** What goes between `${` and `}` in bash. */
  expansion: string
  /** The input that it comes from. */
  input?: string
  /** How `cwd` and `env` can say it. */
  setting?: string
  /** Alone and unquoted, it gives no argument when it is empty. */
  optional?: boolean
  /** No caller chooses its words freely, so unquoted they stay several arguments. */
  splits?: boolean
  isInteger?: boolean
}

export type Template = (string | Value)[]

export function marked(template: Template): string {
  return template.map((part) => (typeof part === 'string' ? part : MARK)).join('')
}

export function valuesOf(template: Template): Value[] {
  return template.filter((part) => typeof part !== 'string')
}

export function joinWords(words: Template[]): Template {
  return words.flatMap((word, index) => (index === 0 ? word : [' ', ...word]))
}

/** Bash for exactly one argument. */
export function quoted(word: Template): Template {
  if (valuesOf(word).length === 0) return [shellWord(marked(word))]
  if (word.length === 1) return valuesOf(word).map((value) => ({ ...value, splits: false }))
  const escape = (text: string): string => text.replace(/["$`\\]/g, '\\$&')
  return ['"', ...word.map((part) => (typeof part === 'string' ? escape(part) : part)), '"']
}

export function toBash(template: Template): string {
  const pieces = marked(template).split(MARK)
  const places = placesIn(marked(template))
  const references = valuesOf(template).map((value, index) => {
    const [before = '', after = ''] = pieces.slice(index, index + 2)
    const place = places[index] ?? { quoting: 'word', backticks: 0 }
    if (place.evaluation === 'arithmetic' && !value.isInteger) {
      throw new Skip(
        'It has a placeholder inside $(( )), where bash would run the value as code. Move it out.',
      )
    }
    if (place.quoting === 'single') {
      // The quotes close before the value and open after it, which must leave no empty ''.
      pieces[index + 1] = after.startsWith("'") ? after.slice(1) : `'${after}`
      const lead = before.endsWith("'") ? before.slice(0, -1) : `${before}'`
      return `${lead}"${shortForm(value)}"`
    }
    return keepLastCharacterLiteral(before, place) + reference(value, place, before, after)
  })
  return references.join('') + pieces.at(-1)
}

function shortForm({ expansion }: Value): string {
  return /^(\w+|@)$/.test(expansion) ? `$${expansion}` : `\${${expansion}}`
}

function reference(
  value: Value,
  { quoting, evaluation }: Place,
  before: string,
  after: string,
): string {
  const { expansion } = value
  const [short, braced] = [shortForm(value), `\${${expansion}}`]
  if (evaluation === 'arithmetic') return braced
  switch (quoting) {
    case 'single':
    case 'replacement':
      return `"${short}"`
    case 'word': {
      if (value.splits) return braced
      const isAlone = !/[^\s;&|(]$/.test(before) && !/^[^\s;&|)<>]/.test(after)
      return value.optional && isAlone ? `\${${expansion}:+"${short}"}` : `"${short}"`
    }
    case 'double':
    case 'heredoc':
    case 'comment':
      return /^\w/.test(after) ? braced : short
    case 'ansi':
      return `'"${short}"$'`
    case 'literal-heredoc':
      throw new Skip(
        'It has a placeholder in a here-document with a quoted delimiter. Remove the quotes.',
      )
  }
}

/** ops starts bash with `-eo pipefail`. This undoes that, where it would change the outcome. */
export function leniency(line: string): string | undefined {
  const nodes = nodesIn(parseBash(line))
  const options = [
    ...(nodes.some((node) => readsCode(node) || goesOnAfterFailure(node)) ? ['+e'] : []),
    ...(nodes.some((node) => readsCode(node) || isPipe(node)) ? ['+o pipefail'] : []),
  ]
  return options.length > 0 ? `set ${options.join(' ')}` : undefined
}

function readsCode(node: SyntaxNode): boolean {
  if (node.type !== 'Command') return false
  const words = wordsOf(node).filter((word) => word !== 'command' && word !== 'builtin')
  return /^(source|eval|\.)$/.test(words[0] ?? '')
}

function goesOnAfterFailure(node: SyntaxNode): boolean {
  if (node.type === 'Script' || node.type === 'CompoundList') return node.commands.length > 1
  if (node.type === 'Statement') return node.background === true
  return ['For', 'ArithmeticFor', 'While', 'Select', 'Case'].includes(node.type)
}

function isPipe(node: SyntaxNode): boolean {
  return node.type === 'Pipeline' && node.commands.length > 1
}
