import { isRecord } from '../../base/json.js'
import { isInline } from '../../catalog/inline-steps.js'
import type { Combination } from '../../catalog/matrix.js'
import { readConfirmation } from '../../policy/confirmation.js'
import type { StepDecision } from '../../process/protocol.js'
import { stagedPathsOf } from '../model/staged-lists.js'
import type { Scope } from '../scope/scope.js'
import type { StepSlots } from '../scope/step-slots.js'
import { combinationsFor, decide, type StepAtHand } from './decide.js'
import { endOf, skipped, STEP_CANCELLED, type StepEnd } from './step-end.js'
import type { StepRecord } from './step-record.js'

/** What the steps of one run of a workflow share. */
export interface Stepping {
  scope: Scope
  slots: StepSlots
  record: StepRecord
}

/** One run of a step: the only one, or one of its matrix. */
interface Start {
  /** The step's name, and then the label of the combination. */
  path: string[]
  decision: StepDecision
  matrix?: Combination
}

/** Runs one step whose turn has come. */
export async function runStep(stepping: Stepping, at: StepAtHand): Promise<StepEnd> {
  const { scope, slots, record } = stepping
  const { name, step } = at
  const { staging } = scope.shared
  const staged = step.staged && (await staging?.inputsFor(step.staged))
  if (step.staged && !staged) {
    return skipped(`no ${scope.call.allFiles ? 'tracked' : 'staged'} file matches`)
  }
  if (step.if === false) return skipped('its condition is false')

  // The worker that runs a step's functions is a process like any other.
  const [combinations, decisions] = await slots.withinSystemLimits(async () => {
    const all = step.matrix ? await combinationsFor(scope, at) : [{}]
    return [all, await decide(scope, at, all)] as const
  })
  const start = (one: Start): Promise<StepEnd> => startOne(stepping, at, one, staged)
  if (!step.matrix && decisions[0]!.if === false) return skipped('its condition is false')
  const work = async (): Promise<StepEnd> => {
    if (!step.matrix) return start({ path: [name], decision: decisions[0]! })
    const { runMatrix } = await import('./run-matrix.js')
    return runMatrix(scope, record, at, combinations, (index, path) =>
      decisions[index]!.if === false
        ? Promise.resolve(skipped('its condition is false'))
        : start({ path, decision: decisions[index]!, matrix: combinations[index] }),
    )
  }
  return staging ? staging.aroundStep(scope.run.identity.runId, step, work) : work()
}

function startOne(
  { scope, slots }: Stepping,
  { name, step, before }: StepAtHand,
  { path, decision, matrix }: Start,
  staged: Record<string, string[]> | undefined,
): Promise<StepEnd> {
  const { call, run, output, startChild } = scope
  const { uses, needs } = step
  const action = call.graph.get(uses)
  const start = async (): Promise<StepEnd> => {
    // The workflow may have been cancelled while this step waited for its turn.
    if (run.signal?.aborted) return STEP_CANCELLED
    const { confirm = false } = decision
    const usual = `Go on with the step ${name}?`
    const question =
      confirm === false ? undefined : readConfirmation(confirm, usual, 'Its "confirm" gave')
    const { interactive } = action
    void output.forward({ type: 'step', path, status: 'running', uses, needs, interactive })
    const named = Object.entries(matrix ?? {}).filter(([key]) =>
      action.args.some((arg) => arg.name === key),
    )
    const given = decision.with ?? {}
    const { data, error, exitCode, durationMs, logFile } = await startChild(scope, {
      id: uses,
      // What is no object stays as it is, to be refused with the other faults of inputs.
      inputs: isRecord(given)
        ? { ...(isInline(step) && run.inputs), ...Object.fromEntries(named), ...given, ...staged }
        : given,
      step: {
        name,
        path,
        question,
        staged: staged && stagedPathsOf(staged),
        inline: isInline(step) ? { name, steps: step.run ? before() : {}, matrix } : undefined,
      },
    })
    return { ...endOf({ data, error }), exitCode, durationMs, logFile }
  }
  return action.service ? start() : slots.forStep(start)
}
