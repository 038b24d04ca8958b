import { lookAhead, requireGitHubJob, reviewerApprover } from '../../api/ci.js'
import { invoke } from '../../api/invoke.js'
import { EXIT_CODES, type Result } from '../../define/result.js'
import { APPROVAL_TOKEN_VARIABLE } from '../../generate/github/job.js'
import { workflowCommand } from '../../github/workflow-commands.js'
import { interruptSignal } from '../cli/interrupts.js'
import { openStore } from '../cli/open-store.js'
import { readEventInputs } from './event-inputs.js'
import { JobLog } from './job-log.js'
import { describeData, report } from './report.js'
import { answeredByReview } from './reviewed.js'

export async function ci({ id }: { id: string }): Promise<number> {
  requireGitHubJob()
  // The token is removed before any script loads, so that `secrets` and `passEnv` cannot get it.
  const token = process.env[APPROVAL_TOKEN_VARIABLE]
  delete process.env[APPROVAL_TOKEN_VARIABLE]

  const store = openStore()
  const { action, secrets } = await lookAhead(store, id)
  // Masks come before the log's group, inside which the runner ignores workflow commands.
  for (const secret of secrets) process.stdout.write(workflowCommand('add-mask', secret))

  const log = new JobLog(id)
  let result: Result
  try {
    result = await invoke(
      store,
      {
        id,
        caller: 'ci',
        readInputs: (loaded) => readEventInputs(loaded, process.env),
        onEvent: log.onEvent,
        signal: interruptSignal(),
      },
      action && answeredByReview(reviewerApprover(store.root, action, token), log),
    )
    // When a command ended the run, its output is the data, and has been shown.
    if (result.exitCode === null && result.data !== null) log.line(describeData(result))
  } finally {
    log.end()
  }
  report(store.root, result)
  return result.error ? EXIT_CODES[result.error.code] : 0
}
