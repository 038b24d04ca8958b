import { resolve } from 'node:path'
import { quote } from '../../base/text.js'
import type { Action } from '../../catalog/action.js'
import { scriptIdOf } from '../../catalog/inline-steps.js'
import { idFromTyped } from '../../catalog/names.js'
import { Failure } from '../../define/failure.js'
import type { Result } from '../../define/result.js'
import { expand } from '../../policy/expand.js'
import { PARENT_VARIABLE, type ParentRun } from '../../policy/lineage.js'
import { SANDBOX_TMPDIR, sandboxHint, sandboxPrefix } from '../../policy/sandbox.js'
import { agentTimeoutOf } from '../../policy/timeout.js'
import type { StepJob } from '../../process/protocol.js'
import type { Environment } from '../../process/tree.js'
import { statePath } from '../../state/folder.js'
import { requireHeldCode } from '../admission/held-code.js'
import { inputsFrom } from '../admission/inputs.js'
import type { ApprovedCall } from '../model/call.js'
import { identifyChild } from '../model/identity.js'
import type { Outcome } from '../model/outcome.js'
import type { Run } from '../model/run.js'
import { stagedListsIn } from '../model/staged-lists.js'
import { audienceOf, refuseAndNotify } from '../output/notify/notify.js'
import { Screen } from '../output/screen.js'
import type { Child, Scope } from '../scope/scope.js'
import { StepSlots } from '../scope/step-slots.js'
import { runInBatches } from './batches.js'
import { connectionOf, UNCONNECTED, variablesFor } from './connect.js'
import { matrixVariables, settingFor } from './environment.js'
import { hookFrom } from './hook-context.js'
import { readOutcome } from './read-outcome.js'
import { takeGrant } from './take-grant.js'

interface BodyOptions {
  /** Asks a workflow's script about one of its steps, in place of running a body. */
  question?: StepJob
  /** In place of `runInBatches`, for a process that needs more watching. */
  supervise?: typeof runInBatches
}

/** Runs an action's own `run` or `command`, with what it was granted. */
export async function runBody(
  scope: Scope,
  { question, supervise = runInBatches }: BodyOptions = {},
): Promise<Outcome> {
  const { call, host, run, output } = scope
  const { root, config, hook } = call
  const { confine, spareWorker } = host
  const { action, inputs, inherited } = run
  const { env: granted, secrets, withheld } = await takeGrant(scope)
  // Much time may have passed: in earlier steps, at a lock, or at a source's prompt.
  await requireHeldCode(call, [call.graph.get(scriptIdOf(action.id))])
  const { cwd, env } = settingFor(
    root,
    config,
    { ...action, env: { ...inherited.env, ...action.env } },
    { ...granted, ...matrixVariables(inherited.inline?.matrix) },
  )
  const { caller, runId, traceId, sessionId, depth } = run.identity
  env[PARENT_VARIABLE] = JSON.stringify({
    caller,
    runId,
    traceId,
    sessionId,
    depth,
    environment: run.identity.environment,
    locks: inherited.locks,
  } satisfies ParentRun)
  if (action.sandbox) env.TMPDIR = SANDBOX_TMPDIR
  const connection = question ? UNCONNECTED : connectionOf(scope)
  Object.assign(env, variablesFor(connection, action, env))
  if (connection.dropsInput) {
    output.note(`${action.id} does not get what is sent into ops. Set "stdin: true" to pass it on.`)
  }
  if (connection.isKept) output.warnOfMasks()
  const slots = new StepSlots(undefined, (text) => output.note(text))
  const raw = await supervise({
    root,
    action,
    cwd,
    env,
    secrets,
    output,
    connection,
    screen: new Screen(scope.shared.secrets.redactor, run.emit),
    mask: (text) => scope.shared.secrets.redactor.text(text),
    runAction: (child) => slots.withinSystemLimits(() => startDeclared(scope, child)),
    confirm: async (...asked) => (await import('./ask-in-run.js')).askInRun(scope, ...asked),
    step: question ?? (inherited.inline && { ...inherited.inline, task: 'run' }),
    snapshot: action.exec ? null : await call.code.snapshotOf(scriptIdOf(action.id)),
    inputs: inputsFrom(question ? root : cwd, root, action, inputs),
    stagedLists: stagedListsIn(inputs, inherited.staged),
    confine: (argv) => (confine ?? asItIs)([...confinementOf(root, action, granted), ...argv]),
    hook: hook && hookFrom(cwd, hook),
    spareWorker: action.sandbox || confine ? undefined : spareWorker,
    timeoutMs: timeoutOf(call, run),
    clock: scope.clock,
    signal: run.signal,
  })

  const outcome = await readOutcome(question ? { ...action, outputSchema: undefined } : action, raw)
  if (action.sandbox && outcome.error) {
    outcome.error.message += sandboxHint(action.sandbox, outcome.error.message)
  }
  const suspects = withheld.filter(
    (name) => !host.ownSecrets?.includes(name) || outcome.error?.message.includes(name),
  )
  if (outcome.error?.code === 'FAILED' && suspects.length > 0) {
    const hint = `Withheld from ${action.id}, which does not list them in "secrets": ${suspects.sort().join(', ')}.`
    if (raw.deliberate) output.note(hint)
    else outcome.error.message += `\n${hint}`
  }
  return outcome
}

export function undeclaredCall(caller: string, called: string): Failure {
  return new Failure('DENIED', `${caller} does not list ${quote(called)} in "calls". Add it there.`)
}

async function startDeclared(scope: Scope, child: Child): Promise<Result> {
  const { call, run, startChild } = scope
  if (run.action.calls?.includes(idFromTyped(child.id))) return startChild(scope, child)
  return refuseAndNotify(audienceOf(call, run.emit), identifyChild(run.identity, child.id), {
    error: undeclaredCall(run.action.id, child.id),
    redactor: scope.shared.secrets.redactor,
    inputs: child.inputs,
  })
}

function timeoutOf({ action: called }: ApprovedCall, { action, identity }: Run): number {
  // No agent waits for a request that a person runs.
  const isAgentsCall = identity.caller === 'agent' && action.id === called.id && !identity.requestId
  return isAgentsCall ? agentTimeoutOf(called) : (action.timeout ?? 0)
}

function confinementOf(root: string, { sandbox }: Action, env: Environment): string[] {
  if (!sandbox) return []
  // A variable that is not set would turn `${env:CACHE}/` into the whole disk.
  const write = sandbox.write.filter((path) =>
    [...path.matchAll(/\$\{env:([^}]+)\}/g)].every(([, name = '']) => env[name]),
  )
  return sandboxPrefix({
    write: write.map((path) => resolve(root, expand(path, root, env))),
    protect: statePath(root),
    network: sandbox.network,
  })
}

function asItIs(argv: string[]): string[] {
  return argv
}
