// Finds the pipes in a command, and where each of their parts stands.
import type { SyntaxNode } from 'unbash'
import { childrenOf, parseBash } from './syntax.js'

export interface Span {
  pos: number
  end: number
}

export interface Pipeline {
  parts: Span[]
  /** An `if`, a `while`, a `!` or a `||` deals with its failure. */
  isTested: boolean
  isInBackground: boolean
  /** Nothing would have run after it. */
  isLast: boolean
}

export const STRICT_PREFIX = 'set -euo pipefail;'

const INERT_QUOTES = /'[^']*'|"[^"$`\\]*"/g
const PLAIN_PART =
  /^(?! *(time|coproc) )(?!.*<<) *([\w.,:=+%@/*?~<>-]|>&\d)([\w .,:=+%@/*?~<>-]|>&\d)*$/

/** None for a command that is not valid bash. */
export function pipelinesIn(command: string): Pipeline[] {
  const unquoted = command.replace(INERT_QUOTES, (quoted) => '_'.repeat(quoted.length))
  if (!/(?<!\|)\|(?!\|)/.test(command)) return []
  // Most are one pipe of plain words, and loading the parser would slow their start.
  const plain = plainParts(unquoted)
  if (plain) {
    return plain.length > 1
      ? [{ parts: plain, isTested: false, isInBackground: false, isLast: true }]
      : []
  }
  const script = parseBash(command)
  if (script.errors) return []
  const statement = script.commands.at(-1)
  const ending = statement?.background ? undefined : statement?.command
  const last = ending?.type === 'AndOr' ? ending.commands.at(-1) : ending

  const found: Pipeline[] = []
  const visit = (node: SyntaxNode, isTested: boolean, isInBackground: boolean): void => {
    // Backticks with escapes in them are parsed from another text, so their positions are not ours.
    if (node !== script && node.type === 'Script' && (node.source || node.errors)) return
    if (node.type === 'Pipeline' && node.commands.length > 1) {
      isTested ||= node.prefixes.some(({ type }) => type === 'Negation')
      const parts = node.commands.map(({ pos, end }) => ({ pos, end }))
      found.push({ parts, isTested, isInBackground, isLast: node === last && !isTested })
    }
    for (const child of childrenOf(node)) {
      visit(child, isTested || tests(node, child), node.type === 'Statement' && !!node.background)
    }
  }
  visit(script, false, false)
  return found
}

function plainParts(unquoted: string): Span[] | undefined {
  let pos = unquoted.startsWith(STRICT_PREFIX) ? STRICT_PREFIX.length : 0
  const texts = unquoted.slice(pos).split('|')
  if (!texts.every((text) => PLAIN_PART.test(text))) return undefined
  return texts.map((text) => {
    const span = { pos, end: pos + text.length }
    pos = span.end + 1
    return span
  })
}

function tests(parent: SyntaxNode, child: SyntaxNode): boolean {
  if (parent.type !== 'AndOr') return 'clause' in parent && parent.clause === child
  const index = parent.commands.findIndex((command) => command === child)
  return parent.operators.slice(index).includes('||')
}
