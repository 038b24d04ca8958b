// Finds out how bash reads each place of a command where a value is to be put.
import type { Assignment, Command, SyntaxNode, Word } from 'unbash'
import { childrenOf, nodesIn, parseBash, wordsOf } from './syntax.js'

/** Stands for a value in a command. No command can hold a NUL of its own. */
export const MARK = '\0'

export type Quoting =
  | 'word'
  | 'double'
  | 'single'
  | 'ansi'
  | 'comment'
  | 'heredoc'
  /** The unquoted last part of `${name/pattern/replacement}`. */
  | 'replacement'
  /** The delimiter of a here-document, or its body if that delimiter is quoted. */
  | 'literal-heredoc'

/** The places where bash evaluates a value after expanding it, so that quotes are no protection. */
export type Evaluation =
  /** `$(( ))`, `$[ ]`, `(( ))` and `for (( ))`. */
  | 'arithmetic'
  /** The subscript of an indexed array, and the numbers in `${name:offset:length}`. */
  | 'index'
  /** `[[ a -eq b ]]` and its relatives. */
  | 'comparison'
  /** `[[ -v name ]]`. */
  | 'variable'
  /** `>&word`, which bash expands a second time if it is not a number. */
  | 'descriptor'

export interface Place {
  quoting: Quoting
  evaluation?: Evaluation
  /** How many pairs of backticks enclose the place. Each removes one level of backslashes. */
  backticks: number
}

const UNQUOTED: Place = { quoting: 'word', backticks: 0 }
const COMPARES_NUMBERS = /^-(eq|ne|lt|le|gt|ge)$/
const DECLARES = /^(declare|local|typeset|readonly|export)$/

/** Quotes that hold no value and nothing that bash expands. */
const INERT_QUOTES = /'[^'\0]*'|"[^"\0$`\\]*"/g
/** Whatever can start a quote, an expansion, a comment, a subscript or a special redirection. */
const SYNTAX = /['"\\$`#([]|<<|>&(?!\d+(?:[\s;&|]|$))/

/** The place of each `MARK` in a command, in order. */
export function placesIn(command: string): Place[] {
  const places = Array<Place>(marksIn(command)).fill(UNQUOTED)
  // Most commands are plain words, and loading the parser would slow the start of their script.
  if (places.length === 0 || !SYNTAX.test(command.replace(INERT_QUOTES, '_'))) return places

  const found: Found = { places, associativeArrays: new Set() }
  // The parser may stop at syntax that only zsh has. The text after that is parsed afresh.
  for (let rest = command; rest.includes(MARK);) {
    const script = parseBash(rest)
    visit(script, UNQUOTED, sourceOf(rest, places.length - marksIn(rest)), found)
    rest = script.errors ? rest.slice(Math.max(1, endOfParsed(script))) : ''
  }
  return places
}

interface Found {
  places: Place[]
  /** Declared so far. Their subscripts are text, not arithmetic. */
  associativeArrays: Set<string>
}

/** For each position in a parsed text, how many marks of the whole command come before it. */
type Source = readonly number[]

/** Gives a node's marks its place. Its children then correct the marks that lie in them. */
function visit(node: SyntaxNode, outer: Place, source: Source, found: Found): void {
  const place = placeWithin(node, outer)
  const setPlace = (start: number, end: number, to: Place): void =>
    void found.places.fill(to, source[start], source[end])

  if (node.type === 'Script') {
    // The parser makes no node for a comment, so a mark that no other node claims is in one.
    setPlace(node.pos, node.end, node.errors ? place : { ...place, quoting: 'comment' })
  } else if (place !== outer || node.type === 'Word' || node.type === 'HereDocBody') {
    setPlace(node.pos, node.type === 'ArithmeticFor' ? node.body.pos : node.end, place)
  }
  if (node.type === 'Command') noteAssociativeArrays(node, found)

  for (const child of childrenOf(node)) {
    // Backticks with escapes in them are parsed from their unescaped text.
    const unescaped = child.type === 'Script' ? child.source : undefined
    const childSource = unescaped ? sourceOf(unescaped, source[node.pos] ?? 0) : source
    visit(child, placeOfChild(node, child, place, found), childSource, found)
  }
  if (node.type === 'Assignment' && !found.associativeArrays.has(node.name)) {
    for (const element of elementsOf(node)) {
      const [first, end] = [source[element.pos] ?? 0, source[endOfSubscript(element)] ?? 0]
      for (let mark = first; mark < end; mark++) {
        found.places[mark] = { ...(found.places[mark] ?? place), evaluation: 'index' }
      }
    }
  }
}

function placeWithin(node: SyntaxNode, outer: Place): Place {
  const { quoting, backticks } = outer
  switch (node.type) {
    case 'SingleQuoted':
      // In a here-document, the quotes of ${name:-'text'} are text.
      return quoting === 'heredoc' ? outer : { ...outer, quoting: 'single' }
    case 'AnsiCQuoted':
      return quoting === 'heredoc' ? outer : { ...outer, quoting: 'ansi' }
    case 'DoubleQuoted':
    case 'LocaleString':
      return { ...outer, quoting: 'double' }
    case 'HereDocDelimiter':
      return { quoting: 'literal-heredoc', backticks }
    case 'CommandExpansion':
    case 'ArithmeticCommandExpansion':
    case 'ProcessSubstitution':
      return { quoting: 'word', backticks: backticks + Number(node.text.startsWith('`')) }
    case 'ArithmeticExpansion':
    case 'ArithmeticCommand':
    case 'ArithmeticFor':
      return { quoting: 'double', evaluation: 'arithmetic', backticks }
    case 'Slice':
      return { quoting: 'double', evaluation: 'index', backticks }
    default:
      return outer
  }
}

/** For the children that bash reads by their role in the parent, whatever their own type. */
function placeOfChild(parent: SyntaxNode, child: SyntaxNode, place: Place, found: Found): Place {
  const word: Place = { quoting: 'word', backticks: place.backticks }
  switch (parent.type) {
    case 'Assignment':
    case 'ParameterExpansion': {
      if (child !== parent.index) return place
      const name = parent.type === 'Assignment' ? parent.name : parent.parameter
      return found.associativeArrays.has(name) ? word : { ...word, evaluation: 'index' }
    }
    // Double quotes around the whole expansion do not quote its pattern or its replacement.
    case 'Remove':
    case 'CaseModification':
      return word
    case 'Replace':
      return child === parent.pattern ? word : { ...place, quoting: 'replacement' }
    case 'HereDoc':
      return { ...word, quoting: parent.delimiter?.quoted ? 'literal-heredoc' : 'heredoc' }
    case 'ArithmeticFor':
      return child === parent.body ? word : place
    case 'TestBinary':
      return COMPARES_NUMBERS.test(parent.operator) ? { ...word, evaluation: 'comparison' } : word
    case 'TestUnary':
      return parent.operator === '-v' ? { ...word, evaluation: 'variable' } : word
    case 'Redirect':
      return parent.operator === '>&' ? { ...word, evaluation: 'descriptor' } : word
    default:
      return place
  }
}

function noteAssociativeArrays(command: Command, { associativeArrays }: Found): void {
  const [program = '', ...args] = wordsOf(command)
  if (!DECLARES.test(program) || !args.some((arg) => /^-\w*A/.test(arg))) return
  for (const arg of args) associativeArrays.add(arg.replace(/\+?=.*/s, ''))
}

function elementsOf({ value }: Assignment): readonly Word[] {
  return value.type === 'ArrayValue' ? value.elements : []
}

/** The parser gives the element of `name=([subscript]=value)` as one word. */
function endOfSubscript({ pos, text }: Word): number {
  return pos + (/^\[.*\]\+?=/s.exec(text)?.[0].length ?? 0)
}

function endOfParsed(script: SyntaxNode): number {
  const words = nodesIn(script).filter(({ type }) => type === 'Word' || type === 'HereDocBody')
  return words.reduce((last, { end }) => Math.max(last, end), 0)
}

function sourceOf(text: string, marksBefore: number): Source {
  const counts = [marksBefore]
  for (const unit of text.split('')) counts.push(unit === MARK ? ++marksBefore : marksBefore)
  return counts
}

function marksIn(text: string): number {
  return text.split(MARK).length - 1
}

/** Escapes a lone `\` or `$` at the end of the text before a place, which would join its value. */
export function keepLastCharacterLiteral(before: string, { quoting, backticks }: Place): string {
  if (quoting === 'single') return before
  return before.replace(/(?<![\\$])[\\$]+$/, (written) => {
    let read = written
    for (let level = 0; level < backticks; level++) read = read.replace(/\\([\\$])/g, '$1')
    const lone = read.replace(/\\.|\$\$/g, '_').at(-1)
    if (lone === '_' || (lone === '$' && quoting === 'ansi')) return written
    return `${read.slice(0, -1)}\\${lone}`.replaceAll('\\', '\\'.repeat(2 ** backticks))
  })
}
