// Works out what a step is to run, calling its functions in a worker where it has any.
import type { Json } from '../../base/json.js'
import { combinationsOf, matrixFault, type Combination } from '../../catalog/matrix.js'
import { COMPUTED, type Step } from '../../catalog/step.js'
import { Failure } from '../../define/failure.js'
import type { StepResult } from '../../define/workflow.js'
import type { StepDecision, StepJob } from '../../process/protocol.js'
import { runBody } from '../body/run-body.js'
import type { Scope } from '../scope/scope.js'

export interface StepAtHand {
  name: string
  step: Step
  /** The steps that it waited for. */
  before: () => Record<string, StepResult<Json>>
}

export async function combinationsFor(scope: Scope, at: StepAtHand): Promise<Combination[]> {
  const { matrix } = at.step
  const lists = matrix === COMPUTED ? await askScript(scope, at, { task: 'matrix' }) : matrix
  const fault = matrixFault(lists)
  if (!fault) return combinationsOf(lists as Record<string, Json[]>)
  throw new Failure(fault.tooLarge ? 'LIMIT_EXCEEDED' : 'FAILED', `Its matrix ${fault.message}`)
}

/** One decision for each combination, all from one worker. */
export async function decide(
  scope: Scope,
  at: StepAtHand,
  combinations: Combination[],
): Promise<StepDecision[]> {
  const { step } = at
  const isComputed = step.if !== false && [step.if, step.with, step.confirm].includes(COMPUTED)
  if (!isComputed || combinations.length === 0) return combinations.map(() => step)
  return (await askScript(scope, at, { task: 'decide', combinations })) as StepDecision[]
}

/** The answer is not redacted: the step's own run redacts what it records. */
async function askScript(
  scope: Scope,
  { name, before }: StepAtHand,
  question: Pick<StepJob, 'task' | 'combinations'>,
): Promise<unknown> {
  const { staging, secrets } = scope.shared
  await staging?.hideUnstaged()
  const { data, error, exitCode } = await runBody(scope, {
    question: { ...question, name, steps: before() },
  })
  if (error) throw new Failure(error.code, secrets.redactor.text(error.message), error.retryable)
  if (data !== null || exitCode === null) return data
  throw new Failure(
    'FAILED',
    'Its "if", "with", "matrix" or "confirm" ended the process. Return a value instead.',
  )
}
