// A team's formatter may lay a generated file out anew. That does not make it stale.
import { extname } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import MarkdownIt, { type Token } from 'markdown-it'
import { parseDocument, visit, type Document } from 'yaml'

const markdown = new MarkdownIt({ html: true })

/** By extension: what a text says, without its layout. Undefined if it does not parse. */
const READERS: Record<string, (text: string) => unknown> = {
  // Not by its value, since a key that is there twice would show a reviewer what does not hold.
  '.json': (text) => text.match(/"[^"\\]*(?:\\.[^"\\]*)*"|[\w.+-]+|[^ \t\r\n]/g),
  '.md': readMarkdown,
  '.markdown': readMarkdown,
  // Prettier adds or drops a statement's semicolon even where it is told to ignore the statement.
  '.ts': (text) => text.replace(/;?\r?$/gm, ''),
  '.yml': readYaml,
}

export function sameContent(path: string, existing: Buffer, wanted: Buffer): boolean {
  // Git may check files out with CRLF.
  const withLf = (bytes: Buffer): string => bytes.toString('latin1').replaceAll('\r\n', '\n')
  if (existing.equals(wanted) || withLf(existing) === withLf(wanted)) return true
  const read = READERS[extname(path).toLowerCase()]
  const said = read?.(existing.toString())
  return said !== undefined && isDeepStrictEqual(said, read?.(wanted.toString()))
}

/** JSON as the first release laid it out, which Prettier would change. */
export function hasFirstLayout(path: string, existing: Buffer, wanted: Buffer): boolean {
  if (extname(path) !== '.json' || existing.equals(wanted)) return false
  return existing.toString() === `${JSON.stringify(JSON.parse(wanted.toString()), null, 2)}\n`
}

function readMarkdown(text: string): unknown {
  const [whole = '', frontMatter] = /^---\r?\n([^]*?)\r?\n---\r?\n/.exec(text) ?? []
  const tokens = markdown.parse(text.slice(whole.length), {})
  return [frontMatter && (readYaml(frontMatter) ?? frontMatter), tokens.map(readToken)]
}

function readToken(token: Token): unknown {
  if (token.type !== 'inline') {
    return [
      token.type,
      token.tag,
      token.info.replace(/^\d+$/, ''),
      token.attrs,
      token.content.trim(),
    ]
  }
  // Lines may be wrapped anew, and another character may escape or stress the same words.
  return markdown.renderer
    .renderInline(token.children ?? [], markdown.options, {})
    .replaceAll('\n', ' ')
}

function readYaml(text: string): unknown {
  const document = parseDocument(text)
  if (document.errors.length > 0) return undefined
  try {
    return [document.toJS(), commentsIn(document)]
  } catch {
    return undefined // An alias leads nowhere.
  }
}

/** A comment names the version of a pinned action. */
function commentsIn(document: Document): string {
  const comments: (string | null | undefined)[] = [document.commentBefore]
  visit(document, { Node: (_, node) => void comments.push(node.commentBefore, node.comment) })
  return [...comments, document.comment].join('').replace(/\s/g, '')
}
