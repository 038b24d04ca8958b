// Harness draws these again whenever it replays a conversation, so they use only their arguments.
import { visible } from '../../../base/visible.js'
import { EXIT_CODES, type Result } from '../../../define/result.js'
import { type DescribedTool } from '../../../generate/tool-formats.js'
import type { TerminalCard, TextBlock } from './host.js'

const LONGEST_TITLE = 200

export function callCard({ spec, title }: DescribedTool, args: unknown): TerminalCard {
  const line = `.ops/ops call ${spec.name} ${JSON.stringify(args ?? {})}`.replace(/ \{\}$/, '')
  return {
    card: 'terminal',
    title: visible(line.length > LONGEST_TITLE ? `${line.slice(0, LONGEST_TITLE)}...` : line),
    description: visible(title),
  }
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

/** A Result as a person reads it. */
export function resultText({ logs, data, dataFile, error }: Result): string {
  const dataText = typeof data === 'string' ? data.trimEnd() : JSON.stringify(data, null, 2)
  // The data of a command is its output, which the log already shows.
  const showsData = data !== null && !(typeof data === 'string' && logs.includes(dataText))
  return [
    logs.trimEnd(),
    showsData && dataText,
    dataFile && `The data is in ${dataFile}.`,
    error && `${error.code}: ${error.message}`,
  ]
    .filter(Boolean)
    .join('\n')
}
