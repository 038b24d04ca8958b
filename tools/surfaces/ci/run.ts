import type { Action } from '../../catalog/action.js'
import { loadAction } from '../../catalog/load-catalog.js'
import type { ScriptStore } from '../../catalog/script-store.js'
import { Failure } from '../../define/failure.js'
import { EXIT_CODES, type Result } from '../../define/result.js'
import { APPROVAL_TOKEN_VARIABLE } from '../../generate/github/job.js'
import { workflowCommand } from '../../github/workflow-commands.js'
import { parentRunOf } from '../../policy/lineage.js'
import { isWeakValue } from '../../policy/redaction/redactor.js'
import { grantAll } from '../../policy/grants.js'
import { invoke } from '../../run/invoke.js'
import { interruptSignal } from '../cli/interrupts.js'
import { openStore } from '../cli/open-store.js'
import { reviewerApprover } from './approver.js'
import { readEventInputs } from './event-inputs.js'
import { JobLog } from './job-log.js'
import { describeData, report } from './report.js'

export async function ci({ id }: { id: string }): Promise<number> {
  if (process.env.GITHUB_ACTIONS !== 'true' || parentRunOf(process.env)) {
    throw new Failure(
      'DENIED',
      'The command ci runs only as a step of a job on GitHub Actions. ' +
        'Here, use ".ops/ops run", with --remote to run it there.',
    )
  }
  // Gone before any script loads, so that neither `secrets` nor `passEnv` can name it.
  const token = process.env[APPROVAL_TOKEN_VARIABLE]
  delete process.env[APPROVAL_TOKEN_VARIABLE]

  const store = openStore()
  const { action, secrets } = await lookAhead(store, id)
  // First of all, since the runner ignores a mask while commands are stopped.
  for (const secret of secrets) process.stdout.write(workflowCommand('add-mask', secret))

  const log = new JobLog(id)
  let result: Result
  try {
    result = await invoke(store, {
      id,
      caller: 'ci',
      readInputs: (loaded) => readEventInputs(loaded, process.env),
      approve: action && reviewerApprover(store.root, action, token),
      onEvent: log.onEvent,
      signal: interruptSignal(),
    })
    // When a command ended the run, its output is the data, and has been shown.
    if (result.exitCode === null && result.data !== null) log.line(describeData(result))
  } finally {
    log.end()
  }
  report(result)
  return result.error ? EXIT_CODES[result.error.code] : 0
}

async function lookAhead(
  store: ScriptStore,
  id: string,
): Promise<{ action?: Action; secrets: string[] }> {
  try {
    const { action, graph, config } = await loadAction(store, id)
    const { grants } = await grantAll(store.root, { config, actions: graph.reach(action) })
    const values = new Set([...grants.values()].flatMap(({ masked }) => masked))
    return { action, secrets: [...values].filter((value) => !isWeakValue(value)) }
  } catch (error) {
    // invoke() meets the same failure, and records it.
    if (error instanceof Failure) return { secrets: [] }
    throw error
  }
}
