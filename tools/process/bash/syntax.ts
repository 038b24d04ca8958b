import type * as Unbash from 'unbash'
import { requireCompiled } from '../compile-cache/main.js'
import { distFile } from '../installation.js'

let unbash: typeof Unbash | undefined

/** The parser is a bundle of its own, so that a run which parses no command does not load it. */
function parser(): typeof Unbash {
  return (unbash ??= requireCompiled(distFile('unbash.cjs')) as typeof Unbash)
}

/** Never throws: text that is not valid bash gives a partial tree with `errors`. */
export function parseBash(text: string): Unbash.ParsedScript {
  return parser().parse(text)
}

export function childrenOf(node: Unbash.SyntaxNode): Unbash.SyntaxNode[] {
  const children: Unbash.SyntaxNode[] = []
  parser().forEachChild(node, (child) => void children.push(child))
  return children
}

/** A node and all the nodes inside it, those of command substitutions included. */
export function nodesIn(node: Unbash.SyntaxNode): Unbash.SyntaxNode[] {
  return [node, ...childrenOf(node).flatMap(nodesIn)]
}

/** The program and the arguments of a command, without their quotes. */
export function wordsOf({ name, args }: Unbash.Command): string[] {
  const words = name ? [name, ...args] : []
  return words.map((word) => (word.type === 'Word' ? word.value : word.text))
}
