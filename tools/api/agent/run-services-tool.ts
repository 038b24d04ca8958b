import type { Json } from '../../base/json.js'
import { unfinishedEscapeAt } from '../../base/terminal-text/escapes.js'
import { quote } from '../../base/text.js'
import { toAction } from '../../catalog/to-action.js'
import { Failure } from '../../define/failure.js'
import { checkInputs } from '../../run/admission/inputs.js'
import { logFileOf } from '../../state/run-log.js'
import { findServices, stopServices, type RunningService } from '../services.js'
import { plainLog, readPage } from './run-logs-tool.js'

// JSON spends up to six bytes on one, and a Result stays under 32 KB.
const TAIL_BYTES = 5000
const LONGEST_COLOUR = 64

/** The built-in tool of the servers that offer a service. No script may take its name. */
export const RUN_SERVICES = toAction('run-services', '', {
  description:
    'List the running services that you started, read the end of the log of one, or stop one. ' +
    'Returns the services, or the text. Stop a service when you no longer need it.',
  agentTool: true,
  inputs: {
    action: {
      type: 'choice',
      description: 'What to do',
      options: ['list', 'logs', 'stop'],
      required: true,
    },
    service: { type: 'string', description: 'Its id, or its runId. For logs and stop' },
  },
})

export async function runServicesTool(
  root: string,
  args: unknown,
  sessionId: string,
): Promise<Json> {
  const inputs = await checkInputs(root, RUN_SERVICES, { values: args })
  const { action, service: name } = inputs as { action: string; service?: string }
  const query = { name, actor: { caller: 'agent', sessionId } } as const
  if (action === 'list') return { services: findServices(root, query).map(brief) }
  if (!name) {
    throw new Failure('INVALID_INPUT', `To use ${action}, give "service": an id or a runId.`)
  }
  if (action === 'stop') return { stopped: (await stopServices(root, query)).map(brief) }

  const service = findServices(root, query).at(-1)
  if (!service) {
    throw new Failure(
      'UNAVAILABLE',
      `${quote(name)} is not running. run_logs reads the log of one that has ended, by the runId of your call.`,
    )
  }
  const file = logFileOf(service.runId)
  const { totalBytes } = readPage(root, file, 0)
  const start = Math.max(totalBytes - TAIL_BYTES, 0)
  // The tail may start inside a colour code, which only the bytes before it can tell.
  const lead = Math.min(start, LONGEST_COLOUR)
  const { bytes } = readPage(root, file, start - lead)
  const from = unfinishedEscapeAt(bytes.toString('latin1', 0, lead))
  const text = bytes.toString('utf8', from, lead + TAIL_BYTES).replace(/^\uFFFD{1,3}/, '')
  return { text: plainLog(text), totalBytes }
}

function brief({ id, runId, status, startedAt, partOf, environment }: RunningService): Json {
  return { id, runId, status, startedAt, partOf, ...(environment && { environment }) }
}
