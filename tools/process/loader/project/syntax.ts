import { parse, type ParserPlugin } from '@babel/parser'
import type { Node, Program } from '@babel/types'

const PLUGINS: ParserPlugin[] = [
  'typescript',
  'decorators',
  'decoratorAutoAccessors',
  'deprecatedImportAssert',
]

/** Reads all that tsx runs. Undefined for a syntax error, which compiling will report. */
export function parseModule(text: string): Program | undefined {
  // `<Type>value` and JSX exclude each other.
  for (const plugins of [PLUGINS, [...PLUGINS, 'jsx' as const]]) {
    try {
      return parse(text, { sourceType: 'module', plugins, errorRecovery: true }).program
    } catch {
      continue
    }
  }
  return undefined
}

export function nodesIn(program: Program | undefined): Node[] {
  const pending: object[] = program ? [program] : []
  for (const item of pending) {
    for (const [key, child] of Object.entries(item) as [string, unknown][]) {
      if (key !== 'loc' && typeof child === 'object' && child !== null) pending.push(child)
    }
  }
  return pending.filter((item): item is Node => 'type' in item)
}

/** The name that an identifier or a string spells. */
export function nameOf(node: Node | null | undefined): string | undefined {
  if (node?.type === 'StringLiteral') return node.value
  return node?.type === 'Identifier' ? node.name : undefined
}
