// Reads a lint-staged config that is JavaScript or TypeScript, without running it.
import { parse } from '@babel/parser'
import type { Node, Statement, TemplateLiteral } from '@babel/types'
import { messageOf } from '../../../base/errors.js'
import { CannotEdit } from '../../edit-file.js'

/** Stands for the list of files in a command. No command can hold a NUL of its own. */
export const FILES = '\0'

/** A command that a function gives. lint-staged adds no files to such a one. */
export class Returned {
  constructor(readonly line: string) {}
}

interface Known {
  /** What the top level has given a name. */
  constants: Map<string, Node>
  /** Within a function, the name of its list of files. Empty if it takes none. */
  files?: string
}

/** Only running the file would give this value. */
const COMPUTED = Symbol('computed')

export function readLintStagedModule(text: string): unknown {
  const statements = statementsOf(text)
  const exported = statements.flatMap((each) => exportedBy(each) ?? []).at(-1)
  const config = exported ? valueOf(exported, { constants: constantsIn(statements) }) : COMPUTED
  if (config !== COMPUTED && !Array.isArray(config) && !(config instanceof Returned)) return config
  // A config that is one function gets all files, as if it stood under this glob.
  return { '*': config }
}

function statementsOf(text: string): Statement[] {
  try {
    return parse(text, { sourceType: 'unambiguous', plugins: ['typescript'] }).program.body
  } catch (error) {
    const fault = messageOf(error).replace(/\.? \((\d+):\d+\)$/, ' at line $1')
    throw new CannotEdit(`is not valid JavaScript: ${fault}. Correct that.`)
  }
}

function exportedBy(statement: Statement): Node | undefined {
  if (statement.type === 'ExportDefaultDeclaration') return statement.declaration
  if (statement.type !== 'ExpressionStatement') return undefined
  const { expression } = statement
  if (expression.type !== 'AssignmentExpression') return undefined
  const { left, right } = expression
  const isExports = left.type === 'MemberExpression' && nameOf(left.property) === 'exports'
  return isExports ? right : undefined
}

function constantsIn(statements: Statement[]): Known['constants'] {
  const declarators = statements.flatMap((each) =>
    each.type === 'VariableDeclaration' && each.kind === 'const' ? each.declarations : [],
  )
  return new Map(declarators.flatMap(({ id, init }) => (init ? [[nameOf(id) ?? '', init]] : [])))
}

function nameOf(node: Node | undefined): string | undefined {
  return node?.type === 'Identifier' ? node.name : undefined
}

function valueOf(node: Node | null | undefined, known: Known): unknown {
  switch (node?.type) {
    case 'StringLiteral':
      return node.value
    case 'TemplateLiteral':
      return textOfTemplate(node, known)
    case 'ArrayExpression':
      return node.elements.flatMap((each) => valueOf(each, known))
    case 'SpreadElement':
      return valueOf(node.argument, known)
    case 'TSAsExpression':
    case 'TSSatisfiesExpression':
      return valueOf(node.expression, known)
    case 'Identifier': {
      // Without its own name, so that a constant which names itself ends.
      const constants = new Map([...known.constants].filter(([name]) => name !== node.name))
      return valueOf(known.constants.get(node.name), { ...known, constants })
    }
    case 'CallExpression':
      if (nameOf(node.callee) === 'defineConfig') return valueOf(node.arguments[0], known)
      return joinsFiles(node, known) ? FILES : COMPUTED
    case 'ArrowFunctionExpression':
    case 'FunctionExpression':
      return returnedBy(node.body, { ...known, files: nameOf(node.params[0]) ?? '' })
    case 'ObjectExpression':
      return Object.fromEntries(node.properties.flatMap((each) => membersOf(each, known)))
    default:
      return COMPUTED
  }
}

function membersOf(node: Node, known: Known): [string, unknown][] {
  if (node.type !== 'ObjectProperty' && node.type !== 'ObjectMethod') {
    const spread = valueOf(node, known)
    return typeof spread === 'object' ? Object.entries(spread ?? {}) : [['...', COMPUTED]]
  }
  const key = (node.computed ? undefined : nameOf(node.key)) ?? valueOf(node.key, known)
  if (typeof key !== 'string') return [[`the glob on line ${node.loc?.start.line}`, COMPUTED]]
  return [[key, node.type === 'ObjectProperty' ? valueOf(node.value, known) : COMPUTED]]
}

function textOfTemplate({ quasis, expressions }: TemplateLiteral, known: Known): unknown {
  const values = expressions.map((each) => valueOf(each, known))
  if (!values.every((value) => typeof value === 'string')) return COMPUTED
  return quasis.map(({ value }, index) => `${value.cooked}${values[index] ?? ''}`).join('')
}

/** `files.join(' ')`. */
function joinsFiles(node: Extract<Node, { type: 'CallExpression' }>, known: Known): boolean {
  const { callee } = node
  return (
    callee.type === 'MemberExpression' &&
    nameOf(callee.object) === (known.files ?? '') &&
    nameOf(callee.property) === 'join' &&
    valueOf(node.arguments[0], known) === ' '
  )
}

function returnedBy(body: Node, known: Known): unknown {
  const [only, ...others] = body.type === 'BlockStatement' ? body.body : []
  const result = only?.type === 'ReturnStatement' && others.length === 0 ? only.argument : body
  const lines = [valueOf(result, known)].flat()
  return lines.map((line) => (typeof line === 'string' ? new Returned(line) : COMPUTED))
}
