// A question that a script makes up while it runs, and what of it a person is shown.
import { isRecord } from '../base/json.js'
import { quote } from '../base/text.js'
import { visible } from '../base/visible.js'
import type { Action } from '../catalog/action.js'
import { asksInRun } from '../catalog/graph.js'
import { Failure } from '../define/failure.js'
import type { InputValues } from '../define/inputs.js'
import { LIMITS } from '../define/limits.js'
import { inRunQuestionFor } from './approval.js'
import type { Redactor } from './redaction/redactor.js'

export interface ReadConfirmation {
  text: string
  details?: string
}

/** What a script's `confirm()` asks, or undefined if these inputs need no approval. */
export function readInRun(
  root: string,
  script: Action,
  inputs: InputValues,
  given: unknown,
): ReadConfirmation | undefined {
  // The catalog and the refusal up front go by the field, so a script may not ask without it.
  if (!asksInRun(script)) {
    throw new Failure(
      'DENIED',
      `${script.id} called confirm(), but does not say that it asks. Set confirm: { inRun: true } in ${script.source}.`,
    )
  }
  const usual = inRunQuestionFor(root, script, inputs)
  return usual === undefined ? undefined : readConfirmation(given, usual, 'confirm() was given')
}

/** `giver` begins a sentence, as in "confirm() was given". Nothing is cut: too much is refused. */
export function readConfirmation(
  given: unknown,
  usualQuestion: string,
  giver: string,
): ReadConfirmation {
  const fault = (what: string, fix: string): Failure =>
    new Failure('FAILED', `${giver} ${what}, so no one was asked. ${fix}`)
  const fields = typeof given === 'string' ? { question: given } : given === true ? {} : given
  if (!isRecord(fields)) throw fault('no question', 'Give { question, details }.')
  for (const [name, value] of Object.entries(fields)) {
    if (name !== 'question' && name !== 'details') {
      throw fault(`the unknown field ${quote(name)}`, 'Give { question, details }.')
    }
    if (typeof value !== 'string') {
      throw fault(`a "${name}" that is not text`, 'It may lack an await, or a JSON.stringify.')
    }
  }
  const { question, details } = fields as Record<string, string | undefined>
  if (Buffer.byteLength(`${question}${details}`) > LIMITS.questionBytes) {
    throw new Failure(
      'LIMIT_EXCEEDED',
      `${giver} over 5 MB of text, so no one was asked. Write it to a file, and show a summary and the path.`,
    )
  }
  return { text: question?.trim() || usualQuestion, details: details || undefined }
}

/** Masked, and with all that a terminal would obey spelled out, apart from line breaks and tabs. */
export function shownDetails(details: string, redactor: Redactor): string {
  const masked = redactor.text(details)
  if (redactor.slowPattern !== undefined) {
    throw new Failure(
      'BAD_OUTPUT',
      `No one was asked, since the details cannot be masked: the pattern ${redactor.slowPattern} in the config's "redact" took too long. Simplify it.`,
    )
  }
  return masked.split(/\r?\n/).map(visible).join('\n')
}
