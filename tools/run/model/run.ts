import type { Action } from '../../catalog/action.js'
import { ancestorsOf, COMPUTED } from '../../catalog/step.js'
import type { InputValues } from '../../define/inputs.js'
import type { Result } from '../../define/result.js'
import type { StepJob } from '../../process/protocol.js'
import type { RecordedAnswer } from '../../state/audit/record.js'
import type { FinishedStep } from '../../state/journal.js'
import type { EventListener } from './events.js'
import type { Identity } from './identity.js'
import type { StagedPaths } from './staged-lists.js'

/** What a run takes over from the runs around it. */
export interface Inherited {
  /** The action that started it. The action that was called has none. */
  readonly parent?: Action
  /** The `env` of the workflows around it, not expanded. */
  readonly env?: Record<string, string>
  /** The ids of the actions that it, or a run around it, has waited for. */
  readonly waitedFor?: readonly string[]
  /** The `exclusive` locks that are held. */
  readonly locks?: readonly string[]
  /** Nothing around it reads its `data`. */
  readonly ignoresData?: boolean
  readonly staged?: StagedPaths
  /** For a step with its own `command` or `run`. */
  readonly inline?: Omit<StepJob, 'task'>
}

/** One action with its inputs, within a call. A wrapper that needs it changed passes on a copy. */
export interface Run {
  readonly identity: Identity
  /** As its own script has it. */
  readonly action: Action
  readonly inputs: InputValues
  readonly approvedBy: string | null
  /** To its questions with details, and to those that its script asks. The list grows as it runs. */
  readonly answers: RecordedAnswer[]
  readonly inherited: Inherited
  /** The steps of a workflow that an earlier run or attempt has finished. */
  readonly keptSteps?: ReadonlyMap<string, FinishedStep>
  readonly signal?: AbortSignal
  readonly emit: EventListener
  /** For whoever waits for a service to be ready, and not for its end. */
  readonly onReady?: (result: Result) => void
}

type PlacedAction = Pick<Run, 'action' | 'inherited'>

/** Is it the run of the action that was called? */
export function isTopRun({ inherited }: Pick<Run, 'inherited'>): boolean {
  return inherited.parent === undefined
}

/** Where it is, stdout stays a plain pipe of its own, so that `data` never depends on a terminal. */
export function isDataRead({ action, inherited }: PlacedAction): boolean {
  const { outputFormat, outputSchema, cache } = action
  return !inherited.ignoresData || outputFormat !== 'text' || Boolean(outputSchema ?? cache)
}

/** Whether a run may read the `data` of a child: one of its steps, or an action that it calls. */
export function readsDataOf(parent: PlacedAction, id: string, step: string | undefined): boolean {
  const { steps = {}, calls = [] } = parent.action
  if (step === undefined) return calls.includes(id)
  const isReader = (name: string): boolean =>
    Object.values(steps[name] ?? {}).includes(COMPUTED) && ancestorsOf(steps, name).has(step)
  return isDataRead(parent) || Object.keys(steps).some(isReader)
}

/** What has ended before a child starts. One of `needs` does not depend on the others. */
export function waitedForBy(parent: PlacedAction, id: string, step: string | undefined): string[] {
  const { needs = [], steps = {} } = parent.action
  const isNeed = step === undefined && needs.includes(id)
  const earlier = step === undefined ? [] : [...ancestorsOf(steps, step)]
  return [
    ...(parent.inherited.waitedFor ?? []),
    ...(isNeed ? [] : needs),
    ...earlier.map((name) => steps[name]!.uses),
  ]
}

/** Whether its `data` may become another run's input, and so must not be masked. */
export function handsDataOn(run: PlacedAction): boolean {
  return !isTopRun(run) && !run.inherited.ignoresData
}
