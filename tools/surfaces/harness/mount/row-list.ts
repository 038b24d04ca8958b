// Edits a patch or a preset as text, so that every line but our own keeps its bytes.
import { isMap, isSeq, parseDocument, visit, type Document, type Node, type YAMLMap } from 'yaml'
import { Failure } from '../../../define/failure.js'
import { yamlOf } from './patch.js'
import { PACKAGE_NAME, type AnyRow } from './plugin-package.js'

const JS_TAG = { tag: 'tag:yaml.org,2002:js', resolve: (source: string) => source }

export interface RowFile {
  path: string
  text: string
}

/** The repository that our row serves, if the file has the row. */
export function mountedRoot(file: RowFile): string | undefined {
  const found = findRow(parse(file), 'ops')
  return found && String(found.row.getIn(['config', 'root']))
}

/**
 * Adds our row, or replaces it where it is. It must not move, because a later row of the user's may
 * change it.
 */
export function withRow(file: RowFile, row: AnyRow, kind: 'patch' | 'preset'): string {
  const text = inBlockStyle(file, row.id)
  const document = parse({ ...file, text })
  const newline = text.includes('\r\n') ? '\r\n' : '\n'
  const lines = (item: unknown, indent: string): string =>
    `${yamlOf([item]).replace(/^/gm, indent)}\n`.replaceAll('\n', newline)

  const found = findRow(document, row.id)
  let edited
  if (found) {
    const { start, end, indent } = linesOf(text, found.row)
    edited = text.slice(0, start) + lines(row, indent) + text.slice(end)
  } else {
    const indent = /^( *)-\s/m.exec(text)?.[1] ?? ''
    const gap = text === '' || text.endsWith('\n') ? '' : newline
    edited = text + gap + lines(kind === 'patch' ? { insert: [row] } : row, indent)
  }
  parse({ ...file, text: edited })
  return edited
}

export function withoutRow(file: RowFile, id = 'ops'): string {
  if (!findRow(parse(file), id)) return file.text
  const text = inBlockStyle(file, id)
  const found = findRow(parse({ ...file, text }), id)
  if (!found) return text
  const { start, end } = linesOf(text, found.aloneIn ?? found.row)
  const edited = text.slice(0, start) + text.slice(end)
  // dsh does not boot on a file that holds no list.
  if (isSeq(parse({ ...file, text: edited }).contents)) return edited
  return `${edited}[]${text.includes('\r\n') ? '\r\n' : '\n'}`
}

function parse({ path, text }: RowFile): Document {
  const document: Document = parseDocument(text, { customTags: [JS_TAG] })
  const isList = isSeq(document.contents) || document.errors.length > 0 || document.toJS() === null
  const problem = document.errors[0]?.message.split('\n')[0]?.replace(/:$/, '')
  if (!problem && isList) return document
  throw new Failure(
    'INVALID_INPUT',
    `${path} was left as it is: ${problem ?? 'it holds no list of rows'}. ` +
      'Make it one YAML list, and try again.',
  )
}

function findRow(
  { contents }: Document,
  id: string,
): { row: YAMLMap; aloneIn?: YAMLMap } | undefined {
  const isOurs = (node: YAMLMap): boolean =>
    node.get('id') === id && node.get('name') === PACKAGE_NAME
  for (const item of isSeq(contents) ? contents.items.filter(isMap) : []) {
    if (isOurs(item)) return { row: item }
    const inserted = item.get('insert')
    if (!isSeq(inserted)) continue
    const row = inserted.items.filter(isMap).find(isOurs)
    if (row) return inserted.items.length === 1 ? { row, aloneIn: item } : { row }
  }
  return undefined
}

/** Rewrites a list in brackets as a block, since rows are added and removed as whole lines. */
function inBlockStyle(file: RowFile, id: string): string {
  const document = parse(file)
  const { contents } = document
  if (!isSeq(contents)) return file.text
  if (contents.items.length === 0) {
    const [start = 0, end = 0] = contents.range ?? []
    return file.text.slice(0, start) + file.text.slice(end).replace(/^ *(\r?\n)?/, '')
  }
  if (!contents.flow && !findRow(document, id)?.row.flow) return file.text
  visit(document, { Collection: (_, node) => void (node.flow = false) })
  return document.toString({ lineWidth: 0 })
}

/** The whole lines of a list item, from its dash to its last value: not the comments after it. */
function linesOf(text: string, item: Node): { start: number; end: number; indent: string } {
  const dash = text.lastIndexOf('-', (item.range?.[0] ?? 0) - 1)
  const indent = / *$/.exec(text.slice(text.lastIndexOf('\n', dash) + 1, dash))?.[0] ?? ''
  let last = dash
  visit(item, {
    Node(_, node) {
      const isBlock = (isMap(node) || isSeq(node)) && !node.flow
      if (!isBlock) last = Math.max(last, node.range?.[1] ?? 0)
    },
  })
  return {
    start: dash - indent.length,
    end: text.indexOf('\n', last - 1) + 1 || text.length,
    indent,
  }
}
