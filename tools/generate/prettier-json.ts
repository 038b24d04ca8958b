// JSON as Prettier's defaults leave it: like JSON.stringify, but a list that fits is on one line.
import { eastAsianWidth } from 'get-east-asian-width'
import { isRecord } from '../base/json.js'

const WIDTH = 80

export function prettierJson(value: unknown): string {
  return `${print(JSON.parse(JSON.stringify(value)), '', '', '')}\n`
}

/** `key` and `comma` share the value's line, and so count towards its width. */
function print(value: unknown, indent: string, key: string, comma: string): string {
  const flat = onOneLine(value)
  const line = `${indent}${key}${flat}${comma}`
  const members = typeof value === 'object' && value !== null ? Object.entries(value) : []
  if (members.length === 0 || (flat !== undefined && widthOf(line) <= WIDTH)) return line

  const isList = Array.isArray(value)
  const inner = `${indent}  `
  const lines = members.map(([name, member], index) =>
    print(
      member,
      inner,
      isList ? '' : `${JSON.stringify(name)}: `,
      index < members.length - 1 ? ',' : '',
    ),
  )
  const body = isList && value.every((item) => typeof item === 'number') ? filled(lines) : lines
  const [open, close] = isList ? '[]' : '{}'
  return [`${indent}${key}${open}`, ...body, `${indent}${close}${comma}`].join('\n')
}

/** Undefined for what Prettier spreads over lines, however short it is. */
function onOneLine(value: unknown): string | undefined {
  if (isRecord(value)) return Object.keys(value).length === 0 ? '{}' : undefined
  if (!Array.isArray(value)) return JSON.stringify(value)
  const isMatrix = value.length > 1 && value.every((row) => Array.isArray(row) && row.length > 1)
  const items = value.map(onOneLine)
  return isMatrix || items.includes(undefined) ? undefined : `[${items.join(', ')}]`
}

/** Numbers share lines, as words do. */
function filled(numbers: string[]): string[] {
  const lines: string[] = []
  for (const number of numbers) {
    const joined = `${lines.at(-1)} ${number.trim()}`
    if (lines.length > 0 && joined.length <= WIDTH) lines[lines.length - 1] = joined
    else lines.push(number)
  }
  return lines
}

function widthOf(line: string): number {
  if (/^[ -~]*$/.test(line)) return line.length
  const counted = [...line.replace(/[\u0300-\u036f]|[\ufe00-\ufe0f]/g, '')]
  return counted.reduce((width, each) => width + eastAsianWidth(each.codePointAt(0)!), 0)
}
