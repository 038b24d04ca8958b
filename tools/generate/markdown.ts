// The one place that escapes Markdown. Whatever a script says stays text.

const LINE_BREAK = /\r\n|[\r\n\u2028\u2029]/
const CONTROL = /\p{Cc}/gu

// An underscore inside a word means nothing, and `snake_case` should stay readable.
const INLINE_SYNTAX = /[\\`*[\]~#$]|(?<![a-z\d])_|_(?![a-z\d])/gi

/** Literal text on one line of source, for a paragraph, a heading, a link or a table cell. */
export function text(value: string): string {
  return value
    .split(LINE_BREAK)
    .map((line) => escapeInline(line.replace(CONTROL, ' ').trim()))
    .join('\n')
    .trim()
    .replaceAll('\n', '<br>')
    .replace(/^[-+]/, '\\$&')
    .replace(/^(\d+)([.)])/, '$1\\$2')
}

/** A code span. It cannot hold a line break, so each one becomes a space. */
export function code(value: string): string {
  const line = value.split(LINE_BREAK).join(' ').replace(CONTROL, ' ')
  // A span cannot be empty, and a raw comment in it could pass for a marker with other tools.
  if (line.trim() === '' || line.includes('<!--')) return `<code>${escapeInline(line)}</code>`
  const ticks = '`'.repeat(longestBacktickRun(line) + 1)
  const padding = /^[` ]|[` ]$/.test(line) ? ' ' : ''
  return `${ticks}${padding}${line}${padding}${ticks}`
}

export function fence(value: string, language = ''): string {
  const ticks = '`'.repeat(Math.max(3, longestBacktickRun(value) + 1))
  return `${ticks}${language}\n${value}\n${ticks}`
}

/** A link to a relative path. The label is Markdown. */
export function link(label: string, path: string): string {
  const target = path.split('/').map(encodeURIComponent).join('/')
  return `[${label}](${target.replaceAll('(', '%28').replaceAll(')', '%29')})`
}

/** Cells are Markdown. Columns are not padded, so that changing one action changes one line. */
export function table(header: readonly string[], rows: readonly (readonly string[])[]): string {
  return [header, header.map(() => '---'), ...rows]
    .map((row) => `| ${row.map(cell).join(' | ')} |`)
    .join('\n')
}

/** Prettier would pad the tables, and lay out the code in a script's own Markdown. */
export function unformatted(blocks: readonly string[]): string[] {
  return ['<!-- prettier-ignore-start -->', ...blocks, '<!-- prettier-ignore-end -->']
}

// A pipe ends a cell even inside a code span.
function cell(markdown: string): string {
  return markdown.replaceAll('|', '\\|')
}

function escapeInline(line: string): string {
  return line
    .replace(/&(?=[#\w])/g, '&amp;')
    .replaceAll('<', '&lt;')
    .replaceAll('>', '&gt;')
    .replace(INLINE_SYNTAX, '\\$&')
}

function longestBacktickRun(value: string): number {
  return (value.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 0)
}
