import { parse } from '@babel/parser'
import type { Node, Program } from '@babel/types'
import type { FieldPath } from './problem.js'

export interface Place {
  line: number
  column: number
}

/** Where a field of the default export is written, or else the nearest thing around it. */
export function locate(text: string, path: FieldPath): Place {
  const program = parseScript(text)
  const exported = program?.body.find((node) => node.type === 'ExportDefaultDeclaration')
  if (!program || !exported) return { line: 1, column: 1 }

  let place: Node = exported
  let value: Node = exported.declaration
  for (const key of path) {
    const child = childOf(unwrap(value, program), key, program)
    if (!child) break
    place = child
    value = child.type === 'ObjectProperty' ? child.value : child
  }
  const { line = 1, column = 0 } = place.loc?.start ?? {}
  return { line, column: column + 1 }
}

function parseScript(text: string): Program | undefined {
  try {
    return parse(text, { sourceType: 'module', plugins: ['typescript'], errorRecovery: true })
      .program
  } catch {
    return undefined
  }
}

/** Looks through `defineAction(...)`, `as const` and top-level constants. */
function unwrap(node: Node, program: Program, depth = 0): Node {
  const inner = depth < 10 ? innerOf(node, program) : undefined
  return inner ? unwrap(inner, program, depth + 1) : node
}

function innerOf(node: Node, program: Program): Node | null | undefined {
  if (node.type === 'CallExpression') return node.arguments[0]
  if (node.type === 'TSAsExpression' || node.type === 'TSSatisfiesExpression') {
    return node.expression
  }
  if (node.type !== 'Identifier') return undefined
  return program.body
    .map((statement) =>
      statement.type === 'ExportNamedDeclaration' ? statement.declaration : statement,
    )
    .flatMap((statement) =>
      statement?.type === 'VariableDeclaration' ? statement.declarations : [],
    )
    .find(({ id }) => id.type === 'Identifier' && id.name === node.name)?.init
}

function childOf(node: Node, key: string | number, program: Program, depth = 0): Node | undefined {
  if (node.type === 'ArrayExpression') return node.elements[Number(key)] ?? undefined
  if (node.type !== 'ObjectExpression' || depth > 10) return undefined
  for (const property of node.properties.toReversed()) {
    if (property.type === 'SpreadElement') {
      const spread = childOf(unwrap(property.argument, program), key, program, depth + 1)
      if (spread) return spread
    } else if (nameOf(property.key) === key) {
      return property
    }
  }
  return undefined
}

function nameOf(key: Node): string | undefined {
  if (key.type === 'Identifier') return key.name
  return key.type === 'StringLiteral' ? key.value : undefined
}
