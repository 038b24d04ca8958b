import { getStaticTOMLValue, ParseError, parseTOML, type AST } from 'toml-eslint-parser'
import { isRecord } from '../../base/json.js'
import { CannotEdit, lineEndingOf } from '../edit-file.js'
import { fromAnyFolder, requireOurs, SERVER_NAME } from './server-entry.js'

const TABLE = `mcp_servers.${SERVER_NAME}`
const APPROVAL_MODE = 'default_tools_approval_mode'
const NEEDS_TABLES = `has servers that are not written as tables. Give each a [mcp_servers.<name>] header.`

/** TOML is only ever added to, so comments and layout stay. */
export function addToCodex(text: string, variables: readonly string[]): string {
  const document = parse(text, (fault) => `is not valid TOML: ${fault}. Correct that.`)
  const { mcp_servers: servers } = getStaticTOMLValue(document)
  const existing = isRecord(servers) ? servers[SERVER_NAME] : undefined
  if (existing !== undefined) requireOurs(existing)

  const withEntry = existing === undefined ? appendTable(text) : text
  return addApprovalMode(addVariables(withEntry, variables))
}

function parse(text: string, describe: (fault: string) => string): AST.TOMLProgram {
  try {
    return parseTOML(text)
  } catch (error) {
    if (!(error instanceof ParseError)) throw error
    throw new CannotEdit(describe(`${error.message} on line ${error.lineNumber}`))
  }
}

function appendTable(text: string): string {
  const { command, args } = fromAnyFolder()
  const lines = [
    ...(text === '' ? [] : text.endsWith('\n') ? [''] : ['', '']),
    `[${TABLE}]`,
    `command = ${quoted([command])}`,
    `args = [${quoted(args)}]`,
    'env_vars = []',
    'startup_timeout_sec = 30',
    // Each action has a timeout of its own, and Codex must not give up first.
    'tool_timeout_sec = 3600',
    '',
  ]
  return text + lines.join(lineEndingOf(text))
}

function tableIn(text: string): AST.TOMLTable {
  // A table that was appended cannot extend an inline one.
  const table = parse(text, () => NEEDS_TABLES).body[0].body.find(
    (node) => node.type === 'TOMLTable' && node.resolvedKey.join('.') === TABLE,
  )
  if (table?.type !== 'TOMLTable') throw new CannotEdit(NEEDS_TABLES)
  return table
}

function valueIn(table: AST.TOMLTable, name: string): AST.TOMLContentNode | undefined {
  return table.body.find(({ key }) => getStaticTOMLValue(key).join('.') === name)?.value
}

function insert(text: string, offset: number, added: string): string {
  return text.slice(0, offset) + added + text.slice(offset)
}

function addLine(text: string, table: AST.TOMLTable, line: string): string {
  const restOfLine = text.slice(table.range[1]).search(/\r?\n|$/)
  return insert(text, table.range[1] + restOfLine, lineEndingOf(text) + line)
}

/** Otherwise Codex asks before ops does, and `codex exec` can call only the tools that read. */
function addApprovalMode(text: string): string {
  const table = tableIn(text)
  return valueIn(table, APPROVAL_MODE) ? text : addLine(text, table, `${APPROVAL_MODE} = "approve"`)
}

function addVariables(text: string, variables: readonly string[]): string {
  const table = tableIn(text)
  const list = valueIn(table, 'env_vars')
  if (list && list.type !== 'TOMLArray') {
    throw new CannotEdit(`needs an array at ${TABLE}.env_vars. Correct or remove what is there.`)
  }

  const present: unknown[] = list ? getStaticTOMLValue(list) : []
  const missing = quoted(variables.filter((name) => !present.includes(name)))
  if (!missing) return text
  if (!list) return addLine(text, table, `env_vars = [${missing}]`)
  const last = list.elements.at(-1)
  return last
    ? insert(text, last.range[1], `, ${missing}`)
    : insert(text, list.range[0] + 1, missing)
}

/** A JSON string is also a TOML one. */
function quoted(texts: readonly string[]): string {
  return texts.map((text) => JSON.stringify(text)).join(', ')
}
