/** Users' text inside a message: quoted, on one line, and short. */
export function quote(value: unknown): string {
  const text = JSON.stringify(value) ?? String(value)
  return text.length > 80 ? `${text.slice(0, 76)}...` : text
}

export function quoteAll(values: readonly unknown[]): string {
  return values.map(quote).join(', ')
}

/** Orders by code unit, which is the same in every locale. */
export function compareText(left: string, right: string): number {
  return left < right ? -1 : left > right ? 1 : 0
}
