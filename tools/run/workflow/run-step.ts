import type { Json } from '../../base/json.js'
import { COMPUTED, type Step } from '../../catalog/step.js'
import { Failure } from '../../define/failure.js'
import type { InputValues } from '../../define/inputs.js'
import type { ResultError } from '../../define/result.js'
import type { StepResult } from '../../define/workflow.js'
import { runBody } from '../body/run-body.js'
import type { RunOutput } from '../output/run-output.js'
import type { StartChild } from '../run-action.js'
import type { Run, Trace } from '../model/run.js'

/** A workflow that is running. Its `run.signal` also aborts on its timeout. */
export interface Flow {
  trace: Trace
  run: Run
  inputs: InputValues
  output: RunOutput
  startChild: StartChild
}

export interface StepEnd extends StepResult<Json> {
  error?: ResultError
  exitCode?: number | null
  durationMs?: number
  logFile?: string | null
  note?: string
}

/** Runs one step whose turn has come. `before` holds the steps that it waited for. */
export async function runStep(
  flow: Flow,
  name: string,
  step: Step,
  before: () => Record<string, StepResult<Json>>,
): Promise<StepEnd> {
  const { trace, run, inputs, output, startChild } = flow
  const staged = step.staged && (await trace.staging?.inputsFor(step.staged))
  if (step.staged && !staged) {
    return { status: 'skipped', data: null, note: 'no staged file matches' }
  }

  let decided: { if?: unknown; with?: unknown } = step
  if (step.if === COMPUTED || (step.with === COMPUTED && step.if !== false)) {
    await trace.staging?.hideUnstaged()
    // The inputs that it gives are redacted where they leave the step's own run.
    const { data, error } = await runBody(trace, run, inputs, output, startChild, {
      name,
      steps: before(),
    })
    if (error) {
      return endOf({ data: null, error: { ...error, message: trace.redactor.text(error.message) } })
    }
    if (data === null) {
      throw new Failure('FAILED', 'Its "if" or "with" ended the process. Return a value instead.')
    }
    decided = data as typeof decided
  }
  if (decided.if === false) return { status: 'skipped', data: null, note: 'its condition is false' }

  const given = staged ? { ...(decided.with as object), ...staged } : decided.with
  const start = (): Promise<StepEnd> => startStep(flow, name, step, given)
  return trace.staging ? trace.staging.aroundStep(run.runId, step, start) : start()
}

async function startStep(
  { trace, run, output, startChild }: Flow,
  name: string,
  step: Step,
  inputs: unknown,
): Promise<StepEnd> {
  // It may have waited for a step that fixes files.
  if (run.signal?.aborted) return { status: 'cancelled', data: null }
  void output.forward({
    type: 'step',
    path: [name],
    status: 'running',
    uses: step.uses,
    needs: step.needs,
    interactive: trace.graph.get(step.uses).interactive,
  })
  const question =
    step.confirm === true ? `Go on with the step ${name}?` : step.confirm || undefined
  const { data, error, exitCode, durationMs, logFile } = await startChild({
    id: step.uses,
    inputs,
    signal: run.signal,
    step: { name, question },
  })
  return { ...endOf({ data, error }), exitCode, durationMs, logFile }
}

function endOf({ data, error }: { data: Json; error: ResultError | null }): StepEnd {
  if (!error) return { status: 'succeeded', data }
  return { status: error.code === 'CANCELLED' ? 'cancelled' : 'failed', data, error }
}
