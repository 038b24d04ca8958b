// Harness draws these again whenever it replays a conversation, so they use only their arguments.
import { withoutEscapes } from '../../../base/terminal-text/escapes.js'
import { plainText } from '../../../base/terminal-text/readable-text.js'
import { visible } from '../../../base/visible.js'
import { LAUNCHER } from '../../../catalog/paths.js'
import { EXIT_CODES, type Result } from '../../../define/result.js'
import { shellWord } from '../../../generate/shell.js'
import { type DescribedTool } from '../../../generate/tool-formats.js'
import type { TerminalCard, TextBlock } from './host.js'

const LONGEST_INPUTS = 2000

/** The title is a command that a person can paste. Inputs that are cut are no JSON, so it fails. */
export function callCard({ spec, title }: DescribedTool, args: unknown): TerminalCard {
  const json = JSON.stringify(args ?? {})
  const inputs = json.length > LONGEST_INPUTS ? `${json.slice(0, LONGEST_INPUTS)}...` : json
  const words = [LAUNCHER, 'call', spec.name, ...(json === '{}' ? [] : [shellWord(inputs)])]
  return { card: 'terminal', title: words.join(' '), description: visible(title) }
}

/** Undefined, which gives the plain card, where Harness or a plugin has replaced our text. */
export function resultCard([block]: TextBlock[]): TerminalCard | undefined {
  try {
    const result = JSON.parse(block?.text ?? '') as Result
    const exitCode = result.error ? result.exitCode || EXIT_CODES[result.error.code] : 0
    return { card: 'terminal', output: resultText(result), exitCode }
  } catch {
    return undefined
  }
}

/** A Result as a person reads it, in plain text. */
export function resultText({ logs, data, dataFile, error, exitCode }: Result): string {
  const dataText = typeof data === 'string' ? data.trimEnd() : JSON.stringify(data, null, 2)
  // The text of a command is its output, which the log shows. What a script returns is its own.
  const isOutput =
    typeof data === 'string' &&
    exitCode !== null &&
    withoutEscapes(logs).includes(plainText(data.trimEnd().split('\n').at(-1)!).trim())
  const text = [
    logs.trimEnd(),
    data !== null && !isOutput && dataText,
    dataFile && `The data is in ${dataFile}.`,
    error && `${error.code}: ${error.message}`,
  ]
    .filter(Boolean)
    .join('\n')
  return withoutEscapes(text).split(/\r?\n/).map(visible).join('\n')
}
