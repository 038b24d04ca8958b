// Each gives plain data, or throws CannotEdit with the line of the fault.
import { getStaticTOMLValue, ParseError, parseTOML } from 'toml-eslint-parser'
import { parseDocument } from 'yaml'
import { messageOf } from '../../base/errors.js'
import { CannotEdit } from '../edit-file.js'
import { readJsonc } from '../jsonc.js'

export function readJson(text: string): unknown {
  return readJsonc(text)
}

/** With such line ends, a first comment would silently swallow the whole file. */
export function readText(text: string): string {
  if (text.includes('\n') || !/\r./.test(text)) return text
  throw new CannotEdit('ends its lines with CR alone. Save it with LF.')
}

export function readYaml(text: string): unknown {
  const document = parseDocument(readText(text), { merge: true, logLevel: 'silent' })
  const [fault] = document.errors
  try {
    if (fault) throw fault
    return document.toJS({ maxAliasCount: 10_000 })
  } catch (error) {
    // The lines after the first quote the file.
    const [summary = ''] = messageOf(error).split('\n')
    throw new CannotEdit(`is not valid YAML: ${summary.replace(/[:.]$/, '')}. Correct that.`)
  }
}

export function readToml(text: string): unknown {
  try {
    return getStaticTOMLValue(parseTOML(text, { tomlVersion: '1.1' }))
  } catch (error) {
    if (!(error instanceof ParseError)) throw error
    const where = `line ${error.lineNumber}, column ${error.column + 1}`
    throw new CannotEdit(`is not valid TOML: ${error.message} at ${where}. Correct that.`)
  }
}
