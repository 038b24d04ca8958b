import { withinDeadline } from '../../base/deadline.js'
import type { Json } from '../../base/json.js'
import type { Action } from '../../catalog/action.js'
import { Failure } from '../../define/failure.js'
import type { Printed, RawOutcome } from '../../process/protocol.js'
import type { Outcome } from '../model/outcome.js'

const SCHEMA_MS = 10_000
const MOST_FAULTS = 5
// Redacting and printing data are recursive, so deeper data could overflow the stack.
const MOST_LEVELS = 500

/** Parses and checks what a run gave. A run that failed keeps its error, and what can be parsed. */
export async function readOutcome(action: Action, raw: RawOutcome): Promise<Outcome> {
  const { printed, error = null, exitCode = null } = raw
  const outcome: Outcome = { data: raw.data ?? null, cut: false, error, exitCode }
  try {
    if (printed && (printed.text || !error)) {
      outcome.data = parse(printed, action)
      outcome.cut = printed.cut
    }
    if (isDeeperThan(MOST_LEVELS, outcome.data)) {
      outcome.data = null
      throw new Failure(
        'LIMIT_EXCEEDED',
        `The data of ${action.id} is nested more than ${MOST_LEVELS} levels deep. Flatten it, or write it to a file.`,
      )
    }
    if (!error) await checkSchema(action, outcome.data)
  } catch (fault) {
    if (!(fault instanceof Failure)) throw fault
    outcome.error ??= fault.toResultError()
  }
  return outcome
}

function parse({ text, cut }: Printed, { id, outputFormat }: Action): Json {
  if (outputFormat === 'text') return cut ? text.replace(/\uFFFD$/, '') : text
  if (cut) {
    throw new Failure(
      'LIMIT_EXCEEDED',
      `${id} printed more than 10 MB, the limit for ${outputFormat} data. Print less, or write to a file.`,
    )
  }
  if (outputFormat === 'lines') return text === '' ? [] : text.replace(/\r?\n$/, '').split(/\r?\n/)
  try {
    return JSON.parse(text.trim()) as Json
  } catch {
    // The parser's own message quotes a scrap of the output, which could be part of a secret.
    throw new Failure(
      'BAD_OUTPUT',
      `The stdout of ${id} is ${text.trim() ? 'not one JSON value' : 'empty'}, and its outputFormat is json. ` +
        'Print only JSON there, and everything else to stderr.',
    )
  }
}

function isDeeperThan(levels: number, value: Json): boolean {
  if (typeof value !== 'object' || value === null) return false
  return levels === 0 || Object.values(value).some((item) => isDeeperThan(levels - 1, item))
}

async function checkSchema({ id, outputSchema, source }: Action, data: Json): Promise<void> {
  if (!outputSchema) return
  const { compileOutputSchema } = await import('../../catalog/output-schema.js')
  const validate = compileOutputSchema(outputSchema)
  const isValid = withinDeadline(SCHEMA_MS, () => validate(data))
  if (isValid) return
  const faults = (isValid === false ? (validate.errors ?? []) : [])
    .slice(0, MOST_FAULTS)
    .map(({ instancePath, message }) => `data${instancePath} ${message}`)
  throw new Failure(
    'BAD_OUTPUT',
    `The data of ${id} does not match its outputSchema: ${faults.join('; ') || 'the check took too long'}. ` +
      `Correct one of them in ${source}.`,
  )
}
