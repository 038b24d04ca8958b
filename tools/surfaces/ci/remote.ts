import { once } from 'node:events'
import { messageOf } from '../../base/errors.js'
import type { ScriptStore } from '../../catalog/script-store.js'
import { Failure } from '../../define/failure.js'
import type { GitHub } from '../../define/github.js'
import { EXIT_CODES, type ErrorCode, type Result } from '../../define/result.js'
import { connectToGitHub } from '../../github/client.js'
import { dispatch, follow, type Dispatch, type RemoteRun } from '../../github/dispatch.js'
import { findRepository } from '../../github/repository.js'
import { basicRedactor } from '../../policy/grants.js'
import type { Call } from '../../run/model/call.js'
import { planDispatch } from '../../api/plan-dispatch.js'
import { interruptSignal } from '../cli/interrupts.js'
import { complain, print, printJson } from '../cli/output.js'
import { UsageError } from '../cli/usage-error.js'
import { requireEnvironment } from './approver.js'

const TOKEN_HINT = 'Set GITHUB_TOKEN, for example to the output of "gh auth token".'
const CODES: Record<string, ErrorCode> = { cancelled: 'CANCELLED', timed_out: 'TIMEOUT' }
const FLUSH_MS = 200

interface Outcome {
  run?: RemoteRun
  conclusion?: string
  failure?: Failure
}

/** `ops run --remote`. Resolves to the exit code. */
export async function runRemotely(
  store: ScriptStore,
  call: Call,
  { json, plan }: { json?: boolean; plan?: boolean },
): Promise<number> {
  if (call.detach) throw new UsageError('A service starts on this machine. Leave out --remote.')
  if (plan || call.resume !== undefined) {
    throw new UsageError('--remote does not go with --plan or --resume. Leave one out.')
  }
  const startedAt = performance.now()
  const planned = await planDispatch(store, call).catch((error: unknown) => {
    throw error instanceof Failure ? redacted(error) : error
  })
  if (planned.needsApproval) requireEnvironment(planned.action)
  const github = connectToGitHub(store.root, process.env, TOKEN_HINT)
  const { host, owner, repo } = findRepository(store.root, process.env)
  const page = `https://${host}/${owner}/${repo}/actions/workflows/${planned.dispatch.workflow}`

  const { run, conclusion, failure } = await dispatchAndFollow(github, planned.dispatch, page)
  const error = failure ? redacted(failure).toResultError() : null
  const result: Result = {
    ok: !error,
    actionId: planned.action.id,
    runId: String(run?.id ?? ''),
    durationMs: Math.round(performance.now() - startedAt),
    data: run ? { url: run.url, conclusion: conclusion ?? null } : null,
    error,
    exitCode: null,
    logs: '',
    truncated: false,
    logFile: null,
    dataFile: null,
  }
  if (json) printJson(result)
  else if (error) complain(error.message)
  else print(`${result.actionId} succeeded on GitHub.`)
  return error ? EXIT_CODES[error.code] : 0
}

async function dispatchAndFollow(github: GitHub, wanted: Dispatch, page: string): Promise<Outcome> {
  let run: RemoteRun | undefined
  const whereItIs = (): string =>
    run ? `The run goes on: ${run.url}` : `A run that has started goes on: ${page}`

  const finished = async (): Promise<Outcome> => {
    run = await dispatch(github, wanted)
    complain(`Running the branch ${wanted.ref} as GitHub has it: ${run.url}`)
    const conclusion = await follow(github, run, (status) =>
      complain(status === 'waiting' ? 'waiting for its environment' : status.replace('_', ' ')),
    )
    if (conclusion === 'success') return { run, conclusion }
    const message = `The run ended as ${conclusion}. Its log: ${run.url}`
    return { run, conclusion, failure: new Failure(CODES[conclusion] ?? 'FAILED', message) }
  }
  const interrupted = async (): Promise<Outcome> => {
    await once(interruptSignal(), 'abort')
    // Octokit may be waiting out a rate limit, which nothing can cut short.
    setTimeout(() => process.exit(EXIT_CODES.CANCELLED), FLUSH_MS).unref()
    return { run, failure: new Failure('CANCELLED', `Stopped following. ${whereItIs()}`) }
  }
  return Promise.race([interrupted(), finished()]).catch((error: unknown) => {
    if (error instanceof Failure) return { run, failure: error }
    const message = `Cannot follow the run: ${messageOf(error)}. ${whereItIs()}`
    return { run, failure: new Failure('UNAVAILABLE', message) }
  })
}

function redacted({ code, message }: Failure): Failure {
  return new Failure(code, basicRedactor().text(message))
}
