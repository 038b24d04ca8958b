// A command's stdout is both its `data` and part of its logs, and a model pays for each copy.
import { isRecord, type Json } from '../../base/json.js'
import type { Action } from '../../catalog/action.js'
import type { Result } from '../../define/result.js'

/** Takes out of the logs only lines that `data` holds whole, so nothing is lost. */
export function withoutRepeatedOutput(result: Result, { steps }: Pick<Action, 'steps'>): Result {
  const { data } = result
  let lines = result.logs.split(/(?<=\n)/)
  if (!steps) lines = withoutCopy(lines, data, '')
  for (const [name, step] of steps && isRecord(data) ? Object.entries(data) : []) {
    if (isRecord(step)) lines = withoutCopy(lines, step.data, `[${name}] `)
  }
  return { ...result, logs: lines.join('') }
}

/** Lines of stderr may stand among those of the copy. Those of its `needs` come before it. */
function withoutCopy(lines: string[], data: Json | undefined, label: string): string[] {
  if (data === null || data === undefined) return lines
  const isLines = Array.isArray(data) && data.every((item) => typeof item === 'string')
  const forms = typeof data === 'string' ? [data] : [JSON.stringify(data)]
  for (const form of isLines ? [data.join(''), ...forms] : forms) {
    let unmatched = squeeze(form)
    const kept = lines.toReversed().filter((line) => {
      if (unmatched === '' || !line.startsWith(label)) return true
      const text = squeeze(line.slice(label.length))
      if (!unmatched.endsWith(text)) return true
      unmatched = unmatched.slice(0, unmatched.length - text.length)
      return false
    })
    if (unmatched === '') return kept.reverse()
  }
  return lines
}

/** JSON is printed in many layouts. */
function squeeze(text: string): string {
  return text.replace(/\s+/g, '')
}
