const LONGEST_QUOTE = 300

/**
 * Users' text inside a message: quoted, and on one line. A long value is described and never cut,
 * since a message is masked afterwards, and the start of a secret would no longer be recognised.
 */
export function quote(value: unknown): string {
  const text = JSON.stringify(value) ?? String(value)
  if (text.length <= LONGEST_QUOTE) return text
  if (typeof value === 'string') return `a text of ${value.length} characters`
  return Array.isArray(value) ? `a list of ${value.length} values` : 'a large object'
}

export function quoteAll(values: readonly unknown[]): string {
  return values.map(quote).join(', ')
}

/** The first few, and how many more there are. */
export function someOf(names: readonly string[], most = 5): string {
  const more = names.length > most ? ` and ${names.length - most} more` : ''
  return names.slice(0, most).join(', ') + more
}

/** Orders by code unit, which is the same in every locale. */
export function compareText(left: string, right: string): number {
  return left < right ? -1 : left > right ? 1 : 0
}
