// Running an action on GitHub Actions, with a record of that in this checkout.
import { once } from 'node:events'
import { messageOf } from '../base/errors.js'
import { recordOf, type Json } from '../base/json.js'
import { definitionFailure } from '../catalog/diagnostics.js'
import { environmentIn } from '../catalog/environments.js'
import { loadAction } from '../catalog/load-action.js'
import { sourceHash, type ScriptStore } from '../catalog/script-store.js'
import { withSourceFiles } from '../catalog/source-hash.js'
import { Failure } from '../define/failure.js'
import type { GitHub } from '../define/github.js'
import type { ErrorCode, Result } from '../define/result.js'
import { connectToGitHub, TOKEN_HINT } from '../github/client.js'
import { dispatch, follow, type Dispatch, type RemoteRun } from '../github/dispatch.js'
import { findRepository } from '../github/repository.js'
import { grantAll, redactorFor } from '../policy/grants.js'
import type { Redactor } from '../policy/redaction/redactor.js'
import { gateShell } from '../run/admission/gate-shell.js'
import type { Call } from '../run/model/call.js'
import { identify, type Identity } from '../run/model/identity.js'
import { resultOf, succeeded } from '../run/model/outcome.js'
import { earlyAudience } from '../run/output/notify/early-audience.js'
import { refuseAndNotify } from '../run/output/notify/notify.js'
import { record, type Facts, type Refusal } from '../run/output/records.js'
import { planDispatch, requireDispatchable, requireDispatchingCaller } from './plan-dispatch.js'
import { fetchOutput } from './remote-result.js'

const CODES: Record<string, ErrorCode> = { cancelled: 'CANCELLED', timed_out: 'TIMEOUT' }
const NOT_STARTED = { runId: null, url: null }

export interface RemoteCall extends Pick<Call, 'id' | 'caller' | 'inputs' | 'readInputs'> {
  /** Stops following. The run on GitHub goes on. */
  signal: AbortSignal
  onStart(ref: string, url: string): void
  /** GitHub's own word for each new state of the run. */
  onStatus(status: string): void
  /** The run has ended. `unshown` is its data, unless the log holds that. */
  onOutput(output: { log: string; unshown?: Json; warning?: string }): void
}

interface AdmittedDispatch {
  /** With the action's own id, where an alias was typed, and the chosen environment. */
  identity: Identity
  github: GitHub
  wanted: Dispatch
  /** The workflow's page on GitHub. */
  page: string
  redactor: Redactor
  facts: Facts
}

interface Followed {
  run?: RemoteRun
  conclusion?: string
  failure?: Failure
}

/** The Result has the id of the run on GitHub. A call that is refused here throws. */
export async function invokeRemotely(store: ScriptStore, call: RemoteCall): Promise<Result> {
  const asTyped = identify(await gateShell(store, { id: call.id, caller: call.caller }))
  const admitted = await admitDispatch(store, call, asTyped)
  const { identity, facts, redactor } = admitted
  record(store.root, 'start', identity, facts)

  const { run, conclusion = null, failure } = await dispatchAndFollow(admitted, call)
  const error = failure && { ...failure.toResultError(), message: redactor.text(failure.message) }
  const data = run ? { url: run.url, conclusion } : null
  const result = resultOf(identity, { ...succeeded(data), error: error ?? null })
  const remote = run ? { runId: String(run.id), url: run.url } : NOT_STARTED
  try {
    record(store.root, 'end', identity, { ...facts, remote }, result)
  } catch (unwritten) {
    // The run on GitHub has happened, so its Result stands.
    result.logs = `ops: ${messageOf(unwritten)}\n`
  }
  const ended = run && conclusion ? await withOutput(admitted, call, run, result) : result
  return { ...ended, runId: remote.runId ?? '' }
}

/** It is masked again, since this machine may know secrets that the runner did not. */
async function withOutput(
  { github, redactor }: AdmittedDispatch,
  call: RemoteCall,
  run: RemoteRun,
  result: Result,
): Promise<Result> {
  const output = await fetchOutput(github, run.id)
  const data = output.data === undefined ? undefined : redactor.json(output.data)
  call.onOutput({
    log: redactor.text(output.log),
    unshown: output.isDataInLog ? undefined : data,
    warning: output.warning && redactor.text(output.warning),
  })
  if (data === undefined) return result
  const { error } = result
  return {
    ...result,
    data: { ...recordOf(result.data), result: data } as Json,
    error: error && {
      ...error,
      message: redactor.text([...output.errors, error.message].join('\n')),
    },
    logs: redactor.text(output.logs) + result.logs,
    truncated: output.truncated,
  }
}

async function admitDispatch(
  store: ScriptStore,
  call: RemoteCall,
  asTyped: Identity,
): Promise<AdmittedDispatch> {
  const { root } = store
  let identity = asTyped
  let learnt: Omit<Refusal, 'error'> = { remote: NOT_STARTED }
  try {
    requireDispatchingCaller(identity.caller)
    const { config, action, graph, scripts, errors } = await loadAction(store, call.id)
    identity = { ...identity, actionId: action.id }
    if (errors.length > 0) throw await definitionFailure(root, errors)
    requireDispatchable(action, graph)
    const { redactor } = await grantAll(root, { config, actions: graph.reach(action) })
    learnt = { ...learnt, redactor }

    const given = (await call.readInputs?.(action)) ?? { values: call.inputs }
    learnt = { ...learnt, inputs: given.values }
    identity = { ...identity, environment: environmentIn(action, given.values) }
    const { wanted, inputs } = await planDispatch(root, action, graph, given)
    const github = connectToGitHub(root, process.env, TOKEN_HINT)
    const { host, owner, repo } = findRepository(root, process.env)
    const facts = {
      inputs: redactor.json(inputs),
      sourceHash: await withSourceFiles(root, action, sourceHash(scripts.get(action.id)!)),
      approvedBy: null,
      confined: false,
      remote: NOT_STARTED,
    }
    const page = `https://${host}/${owner}/${repo}/actions/workflows/${wanted.workflow}`
    return { identity, github, wanted, page, redactor, facts }
  } catch (error) {
    const redactor = learnt.redactor ?? (await redactorFor(store))
    const audience = await earlyAudience(store, call, {})
    const result = await refuseAndNotify(audience, identity, { ...learnt, redactor, error })
    const { code, message } = result.error!
    throw new Failure(code, message)
  }
}

function dispatchAndFollow(
  { github, wanted, page }: AdmittedDispatch,
  call: RemoteCall,
): Promise<Followed> {
  let run: RemoteRun | undefined
  const whereItIs = (): string =>
    run ? `The run goes on: ${run.url}` : `A run that has started goes on: ${page}`

  const finished = async (): Promise<Followed> => {
    run = await dispatch(github, wanted)
    call.onStart(wanted.ref, run.url)
    const conclusion = await follow(github, run, (status) => call.onStatus(status))
    if (conclusion === 'success') return { run, conclusion }
    const message = `The run ended as ${conclusion}. Its log: ${run.url}`
    return { run, conclusion, failure: new Failure(CODES[conclusion] ?? 'FAILED', message) }
  }
  const interrupted = async (): Promise<Followed> => {
    await once(call.signal, 'abort')
    return { run, failure: new Failure('CANCELLED', `Stopped following. ${whereItIs()}`) }
  }

  return Promise.race([interrupted(), finished()]).catch((error: unknown) => {
    if (error instanceof Failure) return { run, failure: error }
    const message = `Cannot follow the run: ${messageOf(error)}. ${whereItIs()}`
    return { run, failure: new Failure('UNAVAILABLE', message) }
  })
}
