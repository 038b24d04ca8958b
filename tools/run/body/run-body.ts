import { join, resolve } from 'node:path'
import type { Action } from '../../catalog/action.js'
import type { InputValues } from '../../define/inputs.js'
import { PARENT_VARIABLE, type ParentRun } from '../../policy/lineage.js'
import { isWeakValue } from '../../policy/redaction/redactor.js'
import { SANDBOX_TMPDIR, sandboxPrefix } from '../../policy/sandbox.js'
import { agentTimeoutOf } from '../../policy/timeout.js'
import type { Job } from '../../process/protocol.js'
import type { Environment } from '../../process/tree.js'
import { STATE_FOLDER } from '../../state/folder.js'
import { inputsFrom } from '../admission/inputs.js'
import { hookFrom } from './hook-context.js'
import type { RunOutput } from '../output/run-output.js'
import type { StartChild } from '../run-action.js'
import type { Run, Trace } from '../model/run.js'
import { expand, settingFor } from './environment.js'
import { execute } from './run-process.js'
import { readOutcome, type Outcome } from './read-outcome.js'

/** Runs an action's own `run` or `command`, or the functions of one `step`, with what it was granted. */
export async function runBody(
  trace: Trace,
  run: Run,
  inputs: InputValues,
  output: RunOutput,
  runAction: StartChild,
  step?: Job['step'],
  launch = execute,
): Promise<Outcome> {
  const { store, config, graph } = trace
  const { root } = store
  const { confine, server, hook } = trace.call
  const action = graph.get(run.actionId)
  const { env: granted, secrets, withheld } = trace.grants.get(action.id)!
  const weak = Object.keys(secrets).filter((name) => isWeakValue(secrets[name]!))
  if (weak.length > 0) {
    output.note(
      `warning: too short or plain to mask, except in pairs and URLs: ${weak.join(', ')}.`,
    )
  }

  const { cwd, env } = settingFor(
    root,
    config,
    { ...action, env: { ...run.env, ...action.env } },
    granted,
  )
  const { caller, runId, traceId, sessionId, depth } = run
  env[PARENT_VARIABLE] = JSON.stringify({
    caller,
    runId,
    traceId,
    sessionId,
    depth,
    locks: run.locks,
  } satisfies ParentRun)
  if (action.sandbox) env.TMPDIR = SANDBOX_TMPDIR
  const ending = await launch({
    root,
    action,
    cwd,
    env,
    secrets,
    output,
    runAction,
    step,
    snapshot: action.exec ? null : await store.snapshotOf(trace.scripts.get(action.id)!),
    inputs: inputsFrom(step ? root : cwd, root, action, inputs),
    confine: (argv) => (confine ?? asItIs)([...confinementOf(root, action, granted), ...argv]),
    hook: hook && hookFrom(cwd, hook),
    worker: action.sandbox || confine ? undefined : server?.worker,
    timeoutMs: timeoutOf(trace, run, action),
    signal: run.signal,
  })

  const outcome = await readOutcome(step ? { ...action, outputSchema: undefined } : action, ending)
  if (outcome.error?.code === 'FAILED' && withheld.length > 0) {
    const hint = `Withheld from ${action.id}, which does not list them in "secrets": ${withheld.sort().join(', ')}.`
    if (ending.deliberate) output.note(hint)
    else outcome.error.message += `\n${hint}`
  }
  return outcome
}

function timeoutOf(trace: Trace, run: Run, action: Action): number {
  const isAgentsCall = run.caller === 'agent' && action.id === trace.action.id
  return isAgentsCall ? agentTimeoutOf(trace.action) : (action.timeout ?? 0)
}

function confinementOf(root: string, { sandbox }: Action, env: Environment): string[] {
  if (!sandbox) return []
  // A variable that is not set would turn `${env:CACHE}/` into the whole disk.
  const write = sandbox.write.filter((path) =>
    [...path.matchAll(/\$\{env:([^}]+)\}/g)].every(([, name = '']) => env[name]),
  )
  return sandboxPrefix({
    write: write.map((path) => resolve(root, expand(path, root, env))),
    protect: join(root, STATE_FOLDER),
    network: sandbox.network,
  })
}

function asItIs(argv: string[]): string[] {
  return argv
}
