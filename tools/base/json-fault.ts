import { parseTree, printParseErrorCode, type ParseError, type ParseOptions } from 'jsonc-parser'

/** What is wrong with JSON text, and where. It quotes none of the text, which may hold a secret. */
export function describeJsonFault(text: string, { error, offset }: ParseError): string {
  const lines = text.slice(0, offset).split(/\r\n?|\n/)
  const place = `line ${lines.length}, column ${(lines.at(-1) ?? '').length + 1}`
  return `${printParseErrorCode(error)} on ${place}`
}

const STRICT: ParseOptions = { disallowComments: true }

/** For text that `JSON.parse` has refused. */
export function findJsonFault(text: string): string {
  const errors: ParseError[] = []
  try {
    parseTree(text, errors, STRICT)
  } catch {
    // Nested too deeply for this parser, which recurses.
  }
  return errors[0] ? describeJsonFault(text, errors[0]) : 'a syntax error'
}
