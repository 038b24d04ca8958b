import MarkdownIt, { type Token } from 'markdown-it'

export const START_MARKER = '<!-- ops:start -->'
export const END_MARKER = '<!-- ops:end -->'

const MARKER = /<!--[ \t]*ops:(start|end)[ \t]*-->/g
const TAGGED_MARKER = /<!--ops@(\d+)-->/g

export interface Marker {
  kind: 'start' | 'end'
  line: number
  /** Byte offsets. */
  from: number
  to: number
}

export interface Outline {
  /** The markers that are real comments. One that is shown as code is left out. */
  markers: Marker[]
  /** The block that would swallow anything appended to the file. */
  unclosed?: { what: string; line: number }
}

const inlineParser = new MarkdownIt({ html: true })
// Inline parsing is most of the cost, and only text around a marker needs it.
const blockParser = new MarkdownIt({ html: true }).disable(['inline'])

/** Takes a file with one character for each byte, so that offsets hold in any encoding. */
export function outline(bytes: string): Outline {
  // Tokens have no offsets, so each marker carries its own through the parser.
  const tagged = bytes
    .replace(MARKER, (_marker, _kind, offset: number) => `<!--ops@${offset}-->`)
    .replace(/^\xEF\xBB\xBF/, '')
  const blocks = blockParser.parse(`${tagged}\n\nappended`, {})
  const offsets = new Set(blocks.flatMap(taggedOffsets))

  const markers = [...bytes.matchAll(MARKER)]
    .filter((match) => offsets.has(match.index))
    .map((match) => toMarker(bytes, match))
  return { markers, unclosed: unclosedBlock(blocks.at(-1)) }
}

function taggedOffsets(token: Token): number[] {
  if (!token.content.includes('<!--ops@')) return []
  if (token.type === 'inline') {
    const children = inlineParser.parseInline(token.content, {})[0]?.children ?? []
    return children.flatMap(taggedOffsets)
  }
  if (token.type !== 'html_block' && token.type !== 'html_inline') return []
  return [...token.content.matchAll(TAGGED_MARKER)].map((match) => Number(match[1]))
}

function toMarker(bytes: string, match: RegExpExecArray): Marker {
  return {
    kind: match[1] === 'start' ? 'start' : 'end',
    // Counted on demand: only an error needs it.
    get line() {
      return bytes.slice(0, match.index).split(/\r\n|\r|\n/).length
    },
    from: match.index,
    to: match.index + match[0].length,
  }
}

function unclosedBlock(last: Token | undefined): Outline['unclosed'] {
  if (last?.type !== 'fence' && last?.type !== 'html_block') return undefined
  const what = last.type === 'fence' ? 'code fence' : 'HTML block'
  return { what, line: (last.map?.[0] ?? 0) + 1 }
}
