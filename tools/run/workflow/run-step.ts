import type { Json } from '../../base/json.js'
import { COMPUTED, type Step } from '../../catalog/step.js'
import { Failure } from '../../define/failure.js'
import type { ResultError } from '../../define/result.js'
import type { StepResult } from '../../define/workflow.js'
import { runBody } from '../body/run-body.js'
import { stagedPathsOf, type StagedPaths } from '../model/staged-lists.js'
import type { Scope } from '../scope/scope.js'

export interface StepEnd extends StepResult<Json> {
  error?: ResultError
  exitCode?: number | null
  durationMs?: number
  logFile?: string | null
  note?: string
}

/** Runs one step whose turn has come. `before` holds the steps that it waited for. */
export async function runStep(
  scope: Scope,
  name: string,
  step: Step,
  before: () => Record<string, StepResult<Json>>,
): Promise<StepEnd> {
  const { run } = scope
  const { staging, secrets } = scope.shared
  const staged = step.staged && (await staging?.inputsFor(step.staged))
  if (step.staged && !staged) {
    return { status: 'skipped', data: null, note: 'no staged file matches' }
  }

  let decided: { if?: unknown; with?: unknown } = step
  if (step.if === COMPUTED || (step.with === COMPUTED && step.if !== false)) {
    await staging?.hideUnstaged()
    // The computed inputs are not redacted here: the step's own run redacts what it records.
    const { data, error } = await runBody(scope, { step: { name, steps: before() } })
    if (error) {
      return endOf({
        data: null,
        error: { ...error, message: secrets.redactor.text(error.message) },
      })
    }
    if (data === null) {
      throw new Failure('FAILED', 'Its "if" or "with" ended the process. Return a value instead.')
    }
    decided = data as typeof decided
  }
  if (decided.if === false) return { status: 'skipped', data: null, note: 'its condition is false' }

  const given = staged ? { ...(decided.with as object), ...staged } : decided.with
  const start = (): Promise<StepEnd> =>
    startStep(scope, name, step, given, staged && stagedPathsOf(staged))
  return staging ? staging.aroundStep(run.identity.runId, step, start) : start()
}

async function startStep(
  scope: Scope,
  name: string,
  step: Step,
  inputs: unknown,
  staged: StagedPaths | undefined,
): Promise<StepEnd> {
  const { call, run, output, startChild } = scope
  // The workflow may have been cancelled while this step waited for one that fixes files.
  if (run.signal?.aborted) return { status: 'cancelled', data: null }
  void output.forward({
    type: 'step',
    path: [name],
    status: 'running',
    uses: step.uses,
    needs: step.needs,
    interactive: call.graph.get(step.uses).interactive,
  })
  const question =
    step.confirm === true ? `Go on with the step ${name}?` : step.confirm || undefined
  const { data, error, exitCode, durationMs, logFile } = await startChild(scope, {
    id: step.uses,
    inputs,
    step: { name, question, staged },
  })
  return { ...endOf({ data, error }), exitCode, durationMs, logFile }
}

function endOf({ data, error }: { data: Json; error: ResultError | null }): StepEnd {
  if (!error) return { status: 'succeeded', data }
  return { status: error.code === 'CANCELLED' ? 'cancelled' : 'failed', data, error }
}
