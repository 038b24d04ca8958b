/** An action's `notes` without the indent of the script around them, and without controls. */
export function plainNotes(notes: string): string {
  const lines = notes
    .split(/\r\n|[\r\n\u2028\u2029]/)
    .map((line) => line.replace(/(?!\t)[\p{Cc}\uE000\uE001]/gu, ' '))
  const [first = '', ...rest] = lines
  const indentOf = (line: string): number => line.search(/\S/)
  // The first line follows the opening quote. Below a list's item, an indent is Markdown's own.
  const isInList = /^\s*([-*+]|\d+[.)])\s/.test(first)
  const indents = rest.map(indentOf).filter((indent) => indent >= 0)
  const indent = isInList ? 0 : indents.reduce((least, each) => Math.min(least, each), Infinity)
  return [first, ...rest.map((line) => line.slice(indent))].join('\n').trim()
}
