import { RUN_ID_PATTERN } from '../../api/history.js'
import { quote } from '../../base/text.js'
import type { Schema } from '../../catalog/schema/parts.js'
import { schemaErrors } from '../../catalog/validator.js'
import { Failure } from '../../define/failure.js'
import type { PanelApi } from './protocol.js'

type Method = keyof PanelApi

/** `PanelApi` as a host implements it. `gone` aborts when the page no longer waits. */
export type Handlers = {
  [Name in Method]: (
    request: Parameters<PanelApi[Name]>[0],
    gone: AbortSignal,
  ) => ReturnType<PanelApi[Name]> | Promise<ReturnType<PanelApi[Name]>>
}

const NAME = { type: 'string', minLength: 1, maxLength: 200 }
const TEXT = { type: 'string' }
const FORM_VALUE = { anyOf: [TEXT, { type: 'boolean' }, { type: 'array', items: TEXT }] }

const REQUESTS: Record<Method, Schema> = {
  catalog: fields({}),
  changes: fields({ revision: { type: 'integer', minimum: 0 } }),
  run: fields({ id: NAME, values: { type: 'object', additionalProperties: FORM_VALUE } }),
  stop: fields({ key: NAME }),
  answer: fields({ key: NAME, approvalId: NAME, approve: { type: 'boolean' } }),
  stopService: fields({ id: NAME }),
  history: fields({}, { actionId: NAME, limit: { type: 'integer', minimum: 1, maximum: 1000 } }),
  // A runId becomes part of a file's path, so it must be well formed.
  logs: fields({ runId: { type: 'string', pattern: RUN_ID_PATTERN.source } }),
  guide: fields({ id: NAME }),
  definition: fields({ id: NAME }),
}

/** The one way in, for both transports: nothing reaches a handler without the right shape. */
export async function handle(
  handlers: Handlers,
  method: string,
  request: unknown,
  gone: AbortSignal,
): Promise<unknown> {
  if (!isMethod(method)) {
    throw new Failure('UNKNOWN_ACTION', `The panel has no method ${quote(method)}.`)
  }
  const [fault] = schemaErrors(REQUESTS[method], request ?? {})
  if (fault) {
    const where = fault.instancePath ? quote(fault.instancePath.slice(1)) : 'it'
    throw new Failure('INVALID_INPUT', `Bad request for ${method}: ${where} ${fault.message}.`)
  }
  return handlers[method]((request ?? {}) as never, gone)
}

function isMethod(name: string): name is Method {
  return Object.hasOwn(REQUESTS, name)
}

function fields(required: Record<string, Schema>, optional: Record<string, Schema> = {}): Schema {
  return {
    type: 'object',
    properties: { ...required, ...optional },
    required: Object.keys(required),
    additionalProperties: false,
  }
}
