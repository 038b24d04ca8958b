import { readFileSync } from 'node:fs'
import { codeOf, messageOf } from '../../base/errors.js'
import type { ImportFault, Position } from '../protocol.js'
import { userPosition } from '../stack.js'

/** Thrown in place of `process.exit`, which would take the other scripts down too. */
export class ExitOnImport extends Error {}

const MOVE_IT = 'Move that work into run(), and keep the top level to imports and the definition.'
const COMPILER_ERROR = /^(\/.*):(\d+):(\d+): ERROR: (.*)$/gm
const NOT_FOUND = /^Cannot find (package|module) '(.*?)' imported from (.*)/

export function importFaults(error: unknown): ImportFault[] {
  const message = messageOf(error)
  const position = error instanceof Error ? userPosition(error.stack) : undefined
  if (error instanceof ExitOnImport) {
    return [{ message: `calls process.exit() while it is imported. ${MOVE_IT}`, position }]
  }

  const syntaxErrors = [...message.matchAll(COMPILER_ERROR)]
  if (syntaxErrors.length > 0) {
    return syntaxErrors.map(([, file = '', line, column, reason]) => ({
      message: `syntax error: ${reason}. Correct the code here.`,
      position: { file, line: Number(line), column: Number(column) + 1 },
    }))
  }

  const [, kind, name = '', importer = ''] = NOT_FOUND.exec(message) ?? []
  if (codeOf(error) === 'ERR_MODULE_NOT_FOUND' && kind) {
    const shortName = kind === 'package' ? name : name.slice(name.lastIndexOf('/') + 1)
    const fix = kind === 'package' ? 'Install it, or correct the name.' : 'Correct the path.'
    const found = findImport(importer, shortName)
    return [{ message: `cannot find the ${kind} "${shortName}". ${fix}`, position: found }]
  }

  const isLinkError = error instanceof SyntaxError && message.includes('export named')
  const fix = isLinkError ? 'Correct the import.' : MOVE_IT
  const reason = message.split('\n')[0]?.replace(/\.$/, '')
  return [{ message: `fails while it is imported: ${reason}. ${fix}`, position }]
}

/** Node names the importing file, but not the line. */
function findImport(file: string, name: string): Position {
  const lines = readFileSync(file, 'utf8').split('\n')
  const index = lines.findIndex((line) => /\b(import|from)\b/.test(line) && line.includes(name))
  return { file, line: Math.max(index, 0) + 1, column: 1 }
}
