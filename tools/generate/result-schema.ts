import type { Action } from '../catalog/action.js'
import type { Result, ResultError } from '../define/result.js'
import type { HarnessSchema } from './harness-schema.js'

/** Never reword it: this is how a spec that no script explains any more is recognised as ours. */
export const RESULT_TITLE = 'ops Result'

type DataFields = Pick<Action, 'outputSchema' | 'outputFormat' | 'exec' | 'steps' | 'service'>

const STDOUT_AS = {
  text: 'the output of the command, as a string',
  json: 'the JSON that the command printed',
  lines: 'the lines that the command printed, as an array of strings',
}

/** The schema of every Result of an action, failed runs included. */
export function resultSchema(action?: DataFields, moreOfError = {}): HarnessSchema {
  const error = closedObject<Omit<ResultError, 'requestId'>>({
    code: { type: 'string', description: 'Such as FAILED, INVALID_INPUT or TIMEOUT.' },
    message: { type: 'string', description: 'What happened, and what to do next.' },
    retryable: { type: 'boolean', description: 'Whether the same call may succeed later.' },
  })
  error.properties = { ...error.properties, ...moreOfError }
  const result = closedObject<Result>({
    ok: { type: 'boolean', description: 'Whether the run succeeded.' },
    actionId: { type: 'string' },
    runId: { type: 'string' },
    durationMs: { type: 'number' },
    data: { description: describeData(action) },
    error: orNull(error, 'Null when ok is true.'),
    exitCode: orNull({ type: 'integer' }, 'Of the command, if one ended the run.'),
    logs: { type: 'string', description: 'The log; only its start and end if it is long.' },
    truncated: { type: 'boolean', description: 'Whether logs or data were cut.' },
    logFile: orNull({ type: 'string' }, 'The whole log, relative to the repository root.'),
    dataFile: orNull({ type: 'string' }, 'Where data went, if it was too large to return.'),
  })
  return { title: RESULT_TITLE, ...result }
}

/** A server's clients check each Result against this, also one that names a request. */
export function servedResultSchema(action: DataFields): HarnessSchema {
  const description = 'The request that waits for a person, if the call has become one.'
  return resultSchema(action, { requestId: { type: 'string', description } })
}

// Harness checks failed Results too, and their data can be anything. The subset cannot say "this
// shape, or else any": oneOf must match exactly once. So the shape is described, not enforced.
function describeData(action?: DataFields): string {
  const general = 'What the action returned, or null. A failed run keeps what could be parsed.'
  if (action?.outputSchema) {
    const schema = JSON.stringify(action.outputSchema)
    return `${general} On success it matches this JSON Schema: ${schema}`
  }
  if (action?.steps) return `${general} It maps the name of each step to its status and data.`
  if (action?.service) {
    return `${general} On success it names the service and the run that holds it.`
  }
  if (action?.exec) return `${general} On success it is ${STDOUT_AS[action.outputFormat]}.`
  return general
}

function closedObject<Shape>(properties: Record<keyof Shape, HarnessSchema>): HarnessSchema {
  const required = Object.keys(properties)
  return { type: 'object', properties, required, additionalProperties: false }
}

function orNull(schema: HarnessSchema, description: string): HarnessSchema {
  return { description, oneOf: [schema, { type: 'null' }] }
}
