import { readFileSync } from 'node:fs'
import { fromText } from '../../api/inputs.js'
import type { GivenInputs } from '../../api/inputs.js'
import { messageOf } from '../../base/errors.js'
import { isRecord } from '../../base/json.js'
import type { Action, Arg } from '../../catalog/action.js'
import { MARKER_INPUT } from '../../catalog/github-triggers.js'
import { Failure } from '../../define/failure.js'
import { MATRIX_VARIABLE } from '../../generate/github/job.js'
import type { Environment } from '../../process/tree.js'

/** From the event's file, where no value has been near a shell, and from the job's matrix. */
export function readEventInputs({ args }: Action, env: Environment): GivenInputs {
  const path = env.GITHUB_EVENT_PATH
  const { inputs } = path ? readObject('GITHUB_EVENT_PATH', () => readFileSync(path, 'utf8')) : {}
  const matrix = readMatrix(env) ?? {}

  const values = new Map(Object.entries(isRecord(inputs) ? inputs : {}))
  values.delete(MARKER_INPUT)
  for (const arg of args) {
    const value = values.get(arg.name)
    if (Object.hasOwn(matrix, arg.name)) values.set(arg.name, matrix[arg.name])
    else if (typeof value === 'string') values.set(arg.name, fromField(arg, value))
  }
  return { values: Object.fromEntries(values) }
}

export function readMatrix({
  [MATRIX_VARIABLE]: text,
}: Environment): Record<string, unknown> | null {
  return text ? readObject(MATRIX_VARIABLE, () => text) : null
}

/** GitHub sends an unticked box as "false", and a field that was left alone as "". */
function fromField(arg: Arg, text: string): unknown {
  if (text === '') return null
  if (!arg.list) return fromText(arg, text)
  try {
    return JSON.parse(text)
  } catch {
    return text // Refused with the other inputs, as not a list.
  }
}

function readObject(variable: string, read: () => string): Record<string, unknown> {
  try {
    const value: unknown = JSON.parse(read().replace(/^\ufeff/, ''))
    return isRecord(value) ? value : {}
  } catch (error) {
    throw new Failure(
      'INVALID_INPUT',
      `Cannot read the JSON of ${variable} (${messageOf(error)}). Leave that variable to the workflow.`,
    )
  }
}
