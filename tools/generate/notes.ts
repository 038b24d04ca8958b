// An action's `notes` are Markdown, in which HTML is only text.
import MarkdownIt, { type Token } from 'markdown-it'
import { plainNotes } from './plain-notes.js'

/** An action's own heading in the catalog has level 3, and one in its notes stays below that. */
const HEADING = '####'

// An address in angle brackets is Markdown's own.
const ANGLE = /\\\\|\\?<(?!https?:\/\/[^\s<>]*>)/g
const TAG = /\uE000(\d+)\uE001/g

const parser = new MarkdownIt({ html: false })

const renderer = new MarkdownIt({ html: false, linkify: true }).disable('image')
// Otherwise deploy.sh would be a link.
renderer.linkify.set({ fuzzyLink: false })
renderer.validateLink = (url) => /^(https?|mailto):/i.test(url)
renderer.core.ruler.push('fit', ({ tokens }) => {
  for (const token of flatten(tokens)) {
    if (token.type.startsWith('heading_')) token.tag = 'h4'
    if (token.type !== 'link_open') continue
    token.attrSet('target', '_blank')
    token.attrSet('rel', 'noopener noreferrer')
  }
})

/** For the panel: no script, nothing that is fetched, and links only to the web and to mail. */
export function notesAsHtml(notes: string): string {
  return renderer.render(plainNotes(notes))
}

/** For a part of a larger page, on which it has no effect before or after itself. */
export function notesAsMarkdown(notes: string): string {
  const source = withHtmlAsText(plainNotes(notes))
  const lines = source.split('\n')
  const blocks = parser.parse(`${source}\n\nappended`, {})
  for (const [index, { type, tag, markup, map }] of blocks.entries()) {
    if (type !== 'heading_open' || !map || Number(tag.slice(1)) >= HEADING.length) continue
    const [first, end] = map
    if (markup.startsWith('#')) {
      lines[first] = lines[first]!.replace(markup, HEADING)
    } else {
      // An underlined heading can have only level 1 or 2.
      const [title = ''] = blocks[index + 1]!.content.split('\n')
      lines[first] = lines[first]!.replace(title, () => `${HEADING} ${title}`)
      lines[end - 1] = lines[end - 1]!.replace(/[-=]+\s*$/, '')
    }
  }
  const last = blocks.at(-1)
  return [...lines, ...(last?.type === 'fence' ? [last.markup] : [])].join('\n').trimEnd()
}

function withHtmlAsText(source: string): string {
  // Tokens have no offsets, so each bracket carries its own through the parser.
  const tagged = source.replace(ANGLE, (found, offset: number) => `${found}\uE000${offset}\uE001`)
  const inCode = new Set(
    flatten(parser.parse(tagged, {}))
      .filter(({ type }) => ['fence', 'code_block', 'code_inline'].includes(type))
      .flatMap(({ content }) => [...content.matchAll(TAG)].map(([, offset]) => Number(offset))),
  )
  return source.replace(ANGLE, (found, offset: number) =>
    !found.endsWith('<') || inCode.has(offset) ? found : '&lt;',
  )
}

function flatten(tokens: Token[]): Token[] {
  return tokens.flatMap((token) => [token, ...(token.children ?? [])])
}
