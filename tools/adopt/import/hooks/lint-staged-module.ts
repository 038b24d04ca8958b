// Reads a lint-staged config that is JavaScript or TypeScript, without running it.
import { parse } from '@babel/parser'
import type { CallExpression, Node, Statement, TemplateLiteral } from '@babel/types'
import { messageOf } from '../../../base/errors.js'
import { CannotEdit } from '../../edit-file.js'

/** Stands for the list of files in a command. No command can hold a NUL of its own. */
export const FILES = '\0'
/** Stands for one file, in a command that runs once for each. */
export const FILE = '\0one\0'

/** A list that has this text once for each file. */
class ForEachFile {
  constructor(readonly text: string) {}
}

/** A command that a function gives. lint-staged adds no files to such a one. */
export class Returned {
  constructor(readonly line: string) {}
}

interface Known {
  constants: Map<string, Node>
  /** The parameters of the functions around a node. */
  parameters?: Map<string | undefined, unknown>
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
    case 'BinaryExpression':
      return node.operator === '+'
        ? joined([valueOf(node.left, known), valueOf(node.right, known)])
        : COMPUTED
    case 'Identifier': {
      if (known.parameters?.has(node.name)) return known.parameters.get(node.name)
      // Without its own name, so that a constant which names itself ends.
      const constants = new Map([...known.constants].filter(([name]) => name !== node.name))
      return valueOf(known.constants.get(node.name), { ...known, constants })
    }
    case 'CallExpression':
      return resultOfCall(node, known)
    case 'ArrowFunctionExpression':
    case 'FunctionExpression':
      return [returnedBy(node, new ForEachFile(FILE), known)].flat().map((each) => {
        const line = each instanceof ForEachFile ? each.text : each
        return typeof line === 'string' ? new Returned(line) : COMPUTED
      })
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
  return joined(quasis.flatMap(({ value }, index) => [value.cooked, values[index] ?? '']))
}

function joined(values: unknown[]): unknown {
  return values.every((value) => typeof value === 'string') ? values.join('') : COMPUTED
}

function resultOfCall(
  { callee, arguments: [first, second] }: CallExpression,
  known: Known,
): unknown {
  if (nameOf(callee) === 'defineConfig') return valueOf(first, known)
  if (callee.type !== 'MemberExpression') return COMPUTED
  const method = nameOf(callee.property)
  // A step gets its files as paths from its folder anyway.
  if (method === 'relative' && first && isWorkingFolder(first)) return valueOf(second, known)
  const list = valueOf(callee.object, known)
  if (!(list instanceof ForEachFile)) return COMPUTED
  if (method === 'map') {
    const text = returnedBy(first, list.text, known)
    return typeof text === 'string' ? new ForEachFile(text) : COMPUTED
  }
  const isOnlyFile = [FILE, `"${FILE}"`, `'${FILE}'`].includes(list.text)
  return method === 'join' && isOnlyFile && valueOf(first, known) === ' ' ? FILES : COMPUTED
}

function isWorkingFolder(node: Node): boolean {
  const callee = node.type === 'CallExpression' ? node.callee : undefined
  return callee?.type === 'MemberExpression' && nameOf(callee.property) === 'cwd'
}

/** Understands a function that has only constants before its `return`. */
function returnedBy(node: Node | undefined, argument: unknown, known: Known): unknown {
  if (node?.type !== 'ArrowFunctionExpression' && node?.type !== 'FunctionExpression') {
    return COMPUTED
  }
  const statements = node.body.type === 'BlockStatement' ? node.body.body : []
  const last = statements.find(({ type }) => type !== 'VariableDeclaration')
  return valueOf(last?.type === 'ReturnStatement' ? last.argument : node.body, {
    constants: new Map([...known.constants, ...constantsIn(statements)]),
    parameters: new Map(known.parameters).set(nameOf(node.params[0]), argument),
  })
}
