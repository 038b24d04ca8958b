// Splits a Makefile into statements. make has no way to list targets that runs none of the file.
import { CannotEdit } from '../../../edit-file.js'
import { readText } from '../../syntaxes.js'

/** `line` counts from 1. */
export type Statement = { line: number } & (
  | { kind: 'assignment'; name: string; operator: string; value: string }
  | { kind: 'include'; paths: string; isOptional: boolean }
  | { kind: 'heading'; text: string }
  /** A conditional or an `export`, which may read a variable whatever the target. */
  | { kind: 'directive'; text: string }
  | Rule
)

export interface Rule {
  kind: 'rule'
  targets: string
  prerequisites: string
  /** It only sets a variable for its targets. */
  isSetting: boolean
  /** After `##` on its own line. */
  help?: string
  /** From the form `##@group text`. */
  group?: string
  /** The comment line above it, or above the .PHONY line that is right above it. */
  above?: string
  recipe: string[]
}

const MODIFIERS = /^((export|override|private)\s+)+/
const DEFINE = /^define\s+(?![:+?!]*=)([^\s:+?!=]+)/
/** A word such as `include` may also be the name of a target or a variable. */
const DIRECTIVE = /^([a-z-]+)(?:$|(?=\()|\s+(?![\s:]|[+?!]?=))(.*)$/s
/** Around the words of a comment, as in `#: Build` and `# --- Build ---`. */
const ORNAMENT = /^[#:\s]+([-=*]+\s+)?|(\s[-=*]+)?[#\s]*$/g
const OPENS = ['ifeq', 'ifneq', 'ifdef', 'ifndef']
const PASSED_OVER = ['export', 'unexport', 'undefine', 'vpath', 'load', '-load', 'else']

/** Reads every branch of a conditional, since only running the file would tell which holds. */
export function readMakefile(text: string): Statement[] {
  const statements: Statement[] = []
  const conditionals: number[] = []
  let recipePrefix = '\t'
  let rule: Rule | undefined
  let above: string | undefined
  // What a function such as $(eval) gives is not known, and may be a rule.
  let mayBeInRule = false

  const lines = logicalLines(readText(text))
  for (const { line, content } of lines) {
    if (rule && content.startsWith(recipePrefix)) {
      rule.recipe.push(content.slice(1))
      above = undefined
      continue
    }
    const [code, comment] = withoutComment(content)
    const commentAbove = above
    above = undefined
    if (code === '') {
      if (comment.startsWith('##@')) {
        statements.push({ kind: 'heading', line, text: comment.slice(3).trim() })
      } else {
        above = /[\p{L}\p{N}]/u.test(comment) ? comment.replace(ORNAMENT, '') : undefined
      }
      continue
    }

    const bare = code.replace(MODIFIERS, '')
    const defined = DEFINE.exec(bare)?.[1]
    const [, word = '', rest = ''] = DIRECTIVE.exec(code) ?? []
    if (defined) {
      const value = definedValue(lines, line)
      statements.push({ kind: 'assignment', line, name: defined, operator: '=', value })
      rule = undefined
    } else if (word === 'endif') {
      if (conditionals.pop() === undefined) throw fault(line, '"endif" closes nothing. Remove it.')
    } else if (/^[-s]?include$/.test(word)) {
      statements.push({ kind: 'include', line, paths: rest, isOptional: word !== 'include' })
      rule = undefined
    } else if (OPENS.includes(word) || (PASSED_OVER.includes(word) && !isExportedValue(code))) {
      if (OPENS.includes(word)) conditionals.push(line)
      statements.push({ kind: 'directive', line, text: /def$/.test(word) ? `$(${rest})` : rest })
    } else {
      const statement = assignmentOrRule(bare, line, comment, commentAbove)
      const isRecipe = content.startsWith(recipePrefix) && statement?.kind !== 'assignment'
      if (isRecipe && mayBeInRule) continue
      if (isRecipe && conditionals.length === 0) {
        throw fault(line, 'a command has no target above it. Add one, or remove the tab.')
      }
      if (!statement && !code.startsWith('$') && conditionals.length === 0) {
        throw fault(
          line,
          'it is neither a rule nor a variable. If it is a command, start it with a tab.',
        )
      }
      mayBeInRule = !statement
      if (!statement) continue
      statements.push(statement)
      rule = statement.kind === 'rule' && !statement.isSetting ? statement : undefined
      if (statement.kind === 'rule' && (statement.targets === '.PHONY' || statement.isSetting)) {
        above = commentAbove
      }
      if (statement.kind === 'assignment' && statement.name === '.RECIPEPREFIX') {
        recipePrefix = statement.value.startsWith('$') ? ' ' : statement.value.charAt(0) || '\t'
      }
    }
  }
  if (conditionals[0]) throw fault(conditionals[0], 'a conditional is not closed. Add "endif".')
  return statements
}

function fault(line: number, problem: string): CannotEdit {
  return new CannotEdit(`is not valid at line ${line}: ${problem}`)
}

function isExportedValue(code: string): boolean {
  return code.startsWith('export') && code.includes('=')
}

type Lines = Generator<{ line: number; content: string }>

function* logicalLines(text: string): Lines {
  let parts: string[] = []
  for (const [index, part] of [...text.split(/\r?\n/), ''].entries()) {
    let backslashes = 0
    while (part.at(-1 - backslashes) === '\\') backslashes++
    const goesOn = backslashes % 2 === 1
    parts.push(goesOn ? part.slice(0, -1) : part)
    if (goesOn) continue
    yield { line: index + 2 - parts.length, content: parts.join(' ') }
    parts = []
  }
}

/** Takes the lines up to the `endef`. */
function definedValue(lines: Lines, start: number): string {
  const body: string[] = []
  let depth = 1
  for (let next = lines.next(); !next.done; next = lines.next()) {
    const { content } = next.value
    if (/^ *define\s/.test(content)) depth++
    if (/^\s*endef\b/.test(content) && --depth === 0) return body.join('\n')
    body.push(content)
  }
  throw fault(start, '"define" is not closed. Add "endef".')
}

function withoutComment(content: string): [code: string, comment: string] {
  const start = indexOutside(content, '#')
  return start === -1
    ? [content.trim(), '']
    : [content.slice(0, start).trim(), content.slice(start)]
}

/** The first of `characters` that is not escaped, nor within `$(...)`. */
export function indexOutside(text: string, characters: string): number {
  let depth = 0
  for (let index = 0; index < text.length; index++) {
    const character = text.charAt(index)
    if (character === '\\' || text.startsWith('$$', index)) index++
    else if ('({'.includes(character) && (depth > 0 || text[index - 1] === '$')) depth++
    else if (')}'.includes(character) && depth > 0) depth--
    else if (depth === 0 && characters.includes(character)) return index
  }
  return -1
}

function assignmentOrRule(
  code: string,
  line: number,
  comment: string,
  above: string | undefined,
): Statement | undefined {
  const split = indexOutside(code, ':=')
  if (split === -1) return undefined
  const [before, after] = [code.slice(0, split), code.slice(split)]
  const assigns = /^:{0,3}=/.exec(after)?.[0]
  if (assigns) {
    const operator = /[+?!]$/.test(before) ? `${before.at(-1)}=` : assigns
    const name = before.replace(/[+?!]$/, '').trim()
    // As in a command that is indented with spaces, such as `go build -o=app`.
    if (indexOutside(name, ' \t') !== -1) return undefined
    return { kind: 'assignment', line, name, operator, value: after.slice(assigns.length).trim() }
  }
  const rest = after.replace(/^::?/, '')
  const end = indexOutside(rest, ';=')
  const isSetting = rest[end] === '='
  const [, group, help] = /##+(?:@(\S+))?(.*)/.exec(comment) ?? []
  return {
    kind: 'rule',
    line,
    targets: before.replace(/&$/, '').trim(),
    prerequisites: isSetting ? '' : end === -1 ? rest : rest.slice(0, end),
    isSetting,
    help: help?.trim() || undefined,
    group,
    above,
    recipe: isSetting ? [rest] : end === -1 ? [] : [rest.slice(end + 1)],
  }
}
