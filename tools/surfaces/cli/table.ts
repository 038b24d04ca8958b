import { visible } from '../../base/visible.js'
import { paint } from './output.js'

const CELL_LENGTH = 60

/** A value from the log as a short cell that cannot pass for two cells, or for another row. */
export function cell(value: unknown, length = CELL_LENGTH): string {
  if (value === null || value === undefined) return '-'
  const isWord = typeof value === 'string' && /^[\w.:@/-]+$/.test(value)
  const text = visible((isWord ? value : JSON.stringify(value)).slice(0, length + 1))
  // The cut may fall between the halves of a character.
  return text.length > length ? `${text.slice(0, length - 1).replace(/\p{Cs}$/u, '')}…` : text
}

export function localTime(iso: string): string {
  const time = new Date(iso)
  const shifted = new Date(time.getTime() - time.getTimezoneOffset() * 60_000)
  return Number.isNaN(shifted.getTime())
    ? '-'
    : shifted.toISOString().slice(0, 19).replace('T', ' ')
}

export function table(headings: string[], rows: string[][]): string {
  const widths = headings.map((heading, column) =>
    rows.reduce((width, row) => Math.max(width, row[column]?.length ?? 0), heading.length),
  )
  const line = (row: string[]): string =>
    row
      .map((text, column) => text.padEnd(widths[column] ?? 0))
      .join('  ')
      .trimEnd()
  return [paint('bold', line(headings)), ...rows.map(line)].join('\n')
}

export function columns(rows: readonly [string, string][]): string {
  const width = Math.min(32, Math.max(...rows.map(([left]) => left.length)))
  return rows.map(([left, right]) => `  ${left.padEnd(width)}  ${right}`).join('\n')
}
