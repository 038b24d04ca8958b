// dotenv gives only values. This adds where each one stands, how it was quoted and what was dropped.
import dotenv from 'dotenv'

export interface DotenvEntry {
  name: string
  value: string
  line: number
  /** Single-quoted, so nothing in it expands. */
  isLiteral: boolean
}

/** It never holds text of the file, which may be a secret. */
export interface DotenvFault {
  line: number
  problem: string
}

const QUOTED = ['"', "'", '`'].map((mark) => `${mark}(?:\\\\${mark}|[^${mark}])*${mark}`).join('|')
const NAME = String.raw`(?:export[^\S\n]+)?[\w.-]+(?:[^\S\n]*=|:[^\S\n])`
const STATEMENT = new RegExp(
  String.raw`[^\S\n]*(?:(${NAME})(?:\s*(${QUOTED})[^\S\n]*(?:#[^\n]*)?(?=\n|$)|([^\n]*))|([^\n]*))\n?`,
  'gy',
)

export function readDotenv(text: string): { entries: DotenvEntry[]; faults: DotenvFault[] } {
  const entries: DotenvEntry[] = []
  const faults: DotenvFault[] = []
  let line = 1
  for (const match of text.replace(/\r\n?/g, '\n').matchAll(STATEMENT)) {
    const [statement, start, quoted, bare = '', other = ''] = match
    const [entry] = start ? Object.entries(dotenv.parse(statement)) : []
    if (entry) {
      entries.push({ name: entry[0], value: entry[1], line, isLiteral: quoted?.[0] === "'" })
    }
    const problem = entry ? problemOfBare(bare.trimStart()) : problemOfOther(other)
    if (problem) faults.push({ line, problem })
    line += statement.split('\n').length - 1
  }
  return { entries, faults }
}

function problemOfBare(value: string): string | undefined {
  if (/^(["'`])(?!.*\1)/.test(value)) return 'opens a quote that is not closed. Close it'
  if (/^[“‘]/.test(value)) return 'has curly quotes, which stay in the value. Type straight ones'
  // Other libraries keep such a "#".
  return /^[^#]*[^\s#]#/.test(value) ? 'is cut at its "#". Quote the value to keep it' : undefined
}

function problemOfOther(text: string): string | undefined {
  // A name alone passes on the variable that is set, which needs no work here.
  if (/^(#|$|(export\s+)?[A-Z_][A-Z\d_]*\s*$)/.test(text)) return undefined
  return 'is ignored. Write it as NAME=value, and quote a value of several lines'
}
