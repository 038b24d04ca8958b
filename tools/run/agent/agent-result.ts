import type { Json } from '../../base/json.js'
import { plainText } from '../../base/terminal-text/readable-text.js'
import type { Action } from '../../catalog/action.js'
import type { Result } from '../../define/result.js'
import type { Redactor } from '../../policy/redaction/redactor.js'
import { saveData } from '../../state/run-data.js'
import { withoutRepeatedOutput } from './repeated-output.js'

// Under 32 KB however it is counted, with room for a client's own wrapping.
const MOST_BYTES = 31_000
const MESSAGE_BYTES = 6000
const FEWEST_LOG_BYTES = 1000

/** Leaves no escape codes, and only the last state of a redrawn line. JSON data stays exact. */
export function plainForAgent(
  result: Result,
  redactor: Redactor,
  action?: Pick<Action, 'outputFormat' | 'steps'>,
): Result {
  const plain = (text: string): string => {
    const drawn = plainText(text)
    // Drawing can put the halves of a secret side by side.
    return drawn === text ? text : redactor.text(drawn)
  }
  const { logs, data, error } = result
  return {
    ...result,
    logs: plain(logs),
    data: action ? plainData(data, action, plain) : data,
    error: error && { ...error, message: plain(error.message) },
  }
}

function plainData(
  data: Json,
  { outputFormat, steps }: Pick<Action, 'outputFormat' | 'steps'>,
  plain: (text: string) => string,
): Json {
  if (steps) return plainSteps(data, plain)
  if (outputFormat === 'text' && typeof data === 'string') return plain(data)
  if (outputFormat !== 'lines' || !Array.isArray(data)) return data
  if (!data.every((line) => typeof line === 'string')) return data
  // A program can move up to a line that it has already printed.
  const text = `${data.join('\n')}\n`
  const drawn = plain(text)
  return drawn === text ? data : drawn.replace(/\n$/, '').split('\n')
}

/** A workflow's data holds what its steps printed, among other data that may need its CRs. */
function plainSteps(data: Json, plain: (text: string) => string): Json {
  if (typeof data === 'string') {
    return data.includes('\x1b') || /\r(?!\n)/.test(data) ? plain(data) : data
  }
  if (typeof data !== 'object' || data === null) return data
  if (Array.isArray(data)) return data.map((item) => plainSteps(item, plain))
  return Object.fromEntries(
    Object.entries(data).map(([key, item]) => [key, plainSteps(item, plain)]),
  )
}

/** Makes a Result small enough for a model: the logs are cut first, then `data` moves to a file. */
export function fitForAgent(root: string, whole: Result): Result {
  if (sizeOf(whole) <= MOST_BYTES) return whole
  const error = whole.error && {
    ...whole.error,
    message: shorten(whole.error.message, MESSAGE_BYTES),
  }
  let result = { ...whole, error, logs: '', truncated: true }
  if (sizeOf(result) + Math.min(sizeOf(whole.logs), FEWEST_LOG_BYTES) > MOST_BYTES) {
    result = { ...result, data: null, dataFile: saveData(root, whole) }
  }
  return { ...result, logs: shorten(whole.logs, MOST_BYTES - sizeOf(result)) }
}

/** As `fitForAgent`, with no output twice. Where `data` moves to a file, the logs keep their copy. */
export function fitOnceForAgent(
  root: string,
  whole: Result,
  action: Pick<Action, 'steps'>,
): Result {
  const keepsData = sizeOf({ ...whole, logs: '' }) + FEWEST_LOG_BYTES <= MOST_BYTES
  return fitForAgent(root, keepsData ? withoutRepeatedOutput(whole, action) : whole)
}

/** Keeps the start and the end. Measured as JSON, where one character can take six bytes. */
function shorten(text: string, bytes: number): string {
  let shortened = text
  for (let keep = Math.min(text.length, bytes); sizeOf(shortened) > bytes && keep > 0;) {
    keep = Math.floor(keep * 0.9)
    const start = text.slice(0, keep / 3).replace(/[\ud800-\udbff]$/, '')
    const end = text.slice(text.length - (keep * 2) / 3).replace(/^[\udc00-\udfff]/, '')
    shortened = `${start}\n[... left out ...]\n${end}`
  }
  return shortened
}

function sizeOf(value: unknown): number {
  return Buffer.byteLength(JSON.stringify(value))
}
