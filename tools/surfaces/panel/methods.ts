import { RUN_ID_PATTERN } from '../../api/history.js'
import { quote } from '../../base/text.js'
import type { Schema } from '../../catalog/schema/parts.js'
import { schemaErrors } from '../../catalog/validator.js'
import { CALLERS } from '../../define/caller.js'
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
const BOOLEAN = { type: 'boolean' }
const COUNT = { type: 'integer', minimum: 0 }
const FORM_VALUE = { anyOf: [TEXT, BOOLEAN, { type: 'array', items: TEXT }] }
// A runId becomes part of a file's path, so it must be well formed.
const RUN_ID = { type: 'string', pattern: RUN_ID_PATTERN.source }
const NEWEST = { actionId: NAME, limit: { type: 'integer', minimum: 1, maximum: 1000 } }
const STATUS = { enum: ['succeeded', 'failed', 'refused', 'running', 'never ended'] }

const SCHEMAS: Record<Method, Schema> = {
  catalog: fields({}),
  changes: fields({ revision: COUNT }, { wait: BOOLEAN }),
  run: fields(
    { id: NAME, values: { type: 'object', additionalProperties: FORM_VALUE } },
    { exact: BOOLEAN, resume: RUN_ID },
  ),
  resume: fields({ key: NAME }),
  stop: fields({ key: NAME }),
  answer: fields({ key: NAME, approvalId: NAME, approve: BOOLEAN }),
  stopService: fields({ id: NAME }, { runId: RUN_ID }),
  restartService: fields({ runId: RUN_ID }),
  dismissService: fields({ runId: RUN_ID }),
  reviewRequest: fields({ requestId: RUN_ID }),
  approveRequest: fields({ requestId: RUN_ID, hash: NAME }),
  denyRequest: fields({ requestId: RUN_ID }, { reason: TEXT }),
  history: fields({}, NEWEST),
  historyPage: fields(
    {},
    {
      ...NEWEST,
      caller: { enum: CALLERS },
      statuses: { type: 'array', items: STATUS },
      since: { type: 'integer' },
      until: { type: 'integer' },
      cursor: NAME,
    },
  ),
  figures: fields({}, { actionId: NAME }),
  logs: fields({ runId: RUN_ID }),
  errorMessage: fields({ runId: RUN_ID }),
  file: fields({ runId: RUN_ID, kind: { enum: ['log', 'data'] }, offset: COUNT }),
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
  const [fault] = schemaErrors(SCHEMAS[method], request ?? {})
  if (fault) {
    const where = fault.instancePath ? quote(fault.instancePath.slice(1)) : 'it'
    throw new Failure('INVALID_INPUT', `Bad request for ${method}: ${where} ${fault.message}.`)
  }
  return handlers[method]((request ?? {}) as never, gone)
}

function isMethod(name: string): name is Method {
  return Object.hasOwn(SCHEMAS, name)
}

function fields(required: Record<string, Schema>, optional: Record<string, Schema> = {}): Schema {
  return {
    type: 'object',
    properties: { ...required, ...optional },
    required: Object.keys(required),
    additionalProperties: false,
  }
}
