// Edits JSON with comments. The library's own `modify` lays out the neighbouring lines anew, and
// moves a comment at the end of a line onto the entry that it adds.
import { createScanner, getNodeValue, parseTree, type Node, type ParseError } from 'jsonc-parser'
import { describeJsonFault } from '../base/json-fault.js'
import { CannotEdit, lineEndingOf } from './edit-file.js'

/** Keys and indexes. An index past the end of an array appends. */
export type JsonPath = readonly (string | number)[]

/** The value at a path, or undefined. Throws CannotEdit for a text that is not JSONC. */
export function readJsonc(text: string, path: JsonPath = []): unknown {
  const node = nodeAt(text, path)
  return node && getNodeValue(node)
}

/** Sets the value at a path, making the parents that are missing. Every other byte stays. */
export function setJsonc(text: string, path: JsonPath, value: unknown): string {
  let node = parse(text)
  if (!node) {
    const newline = lineEndingOf(text)
    const comments = text.trim() ? text.trimEnd() + newline : ''
    return comments + layOut(text, nest(path, value), '') + newline
  }
  for (const [depth, key] of path.entries()) {
    const wanted = typeof key === 'number' ? 'array' : 'object'
    if (node.type !== wanted) {
      const where = depth === 0 ? 'the top level' : `"${path.slice(0, depth).join('.')}"`
      throw new CannotEdit(`needs an ${wanted} at ${where}. Correct or remove what is there.`)
    }
    const child = childOf(node, key)
    if (!child) return append(text, node, key, [nest(path.slice(depth + 1), value)])
    node = child
  }
  const laidOut = layOut(text, value, indentAt(text, node.offset))
  return text.slice(0, node.offset) + laidOut + text.slice(node.offset + node.length)
}

/** Adds items to the array at a path, which is made if it is missing. */
export function appendJsonc(text: string, path: JsonPath, items: unknown[]): string {
  const array = nodeAt(text, path)
  if (array?.type !== 'array') return setJsonc(text, path, items)
  return items.length > 0 ? append(text, array, 0, items) : text
}

/** Removes items from the array at a path. The comments around them stay. */
export function removeJsonc(text: string, path: JsonPath, indexes: readonly number[]): string {
  const items = nodeAt(text, path)?.children ?? []
  const lastKept = items.findLastIndex((_, index) => !indexes.includes(index))
  const commaAfter = (item: Node): number | undefined => {
    const scanner = createScanner(text, true)
    scanner.setPosition(item.offset + item.length)
    scanner.scan()
    return text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : undefined
  }
  const endsInComma = items.slice(-1).some((item) => commaAfter(item) !== undefined)
  // From the end, so that the offsets of the others hold.
  return items.reduceRight((edited, item, index) => {
    const isRemoved = indexes.includes(index)
    const losesComma = isRemoved || (index === lastKept && !endsInComma)
    const comma = losesComma ? commaAfter(item) : undefined
    const rest = comma === undefined ? edited : edited.slice(0, comma) + edited.slice(comma + 1)
    if (!isRemoved) return rest
    const [before, after] = [rest.slice(0, item.offset), rest.slice(item.offset + item.length)]
    // With anything else on its line, the line break before it may end a comment.
    return (/^[ \t]*\r?\n/.test(after) ? before.trimEnd() : before) + after
  }, text)
}

function nodeAt(text: string, path: JsonPath): Node | undefined {
  return path.reduce((parent, key) => parent && childOf(parent, key), parse(text))
}

function parse(text: string): Node | undefined {
  const errors: ParseError[] = []
  const tree = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true })
  const [first] = errors
  if (!first) return tree
  throw new CannotEdit(`is not valid JSON: ${describeJsonFault(text, first)}. Correct that.`)
}

/** Of two equal keys the last counts, as it does for the programs that read the file. */
function childOf({ type, children = [] }: Node, key: string | number): Node | undefined {
  if (typeof key === 'number') return type === 'array' ? children[key] : undefined
  if (type !== 'object') return undefined
  return children.findLast((property) => property.children?.[0]?.value === key)?.children?.[1]
}

function nest(path: JsonPath, value: unknown): unknown {
  return path.reduceRight(
    (inner, key) => (typeof key === 'number' ? [inner] : { [key]: inner }),
    value,
  )
}

function append(text: string, parent: Node, key: string | number, values: unknown[]): string {
  const last = parent.children?.at(-1)
  const afterLast = last ? last.offset + last.length : parent.offset + 1
  const closing = parent.offset + parent.length - 1
  // Between the last entry and the bracket: comments, and perhaps a comma.
  const gap = text.slice(afterLast, closing)
  const hasComma = firstToken(gap) === ','

  const newline = lineEndingOf(text)
  const outer = indentAt(text, parent.offset)
  const isOnOwnLine = last && text.slice(parent.offset, last.offset).includes('\n')
  const indent = isOnOwnLine ? indentAt(text, last.offset) : outer + indentUnit(text)
  const label = typeof key === 'string' ? `${JSON.stringify(key)}: ` : ''
  const space = gap.slice(gap.trimEnd().length)
  return [
    text.slice(0, afterLast),
    last && !hasComma ? ',' : '',
    gap.trimEnd(),
    values.map((value) => newline + indent + label + layOut(text, value, indent)).join(','),
    hasComma ? ',' : '',
    space.includes('\n') ? space : newline + outer,
    text.slice(closing),
  ].join('')
}

function firstToken(text: string): string | undefined {
  const scanner = createScanner(text, true)
  scanner.scan()
  return text[scanner.getTokenOffset()]
}

function layOut(text: string, value: unknown, indent: string): string {
  return JSON.stringify(value, null, indentUnit(text)).replaceAll('\n', lineEndingOf(text) + indent)
}

function indentUnit(text: string): string {
  return /^[ \t]+(?=["{])/m.exec(text)?.[0] ?? '  '
}

function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(text.lastIndexOf('\n', offset) + 1))?.[0] ?? ''
}
