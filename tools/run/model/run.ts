import type { Action } from '../../catalog/action.js'
import type { InputValues } from '../../define/inputs.js'
import type { Result } from '../../define/result.js'
import type { FinishedStep } from '../../state/journal.js'
import type { EventListener } from './events.js'
import type { Identity } from './identity.js'

/** What a run takes over from the runs around it. */
export interface Inherited {
  /** The action that started it. The action that was called has none. */
  readonly parent?: Action
  /** The `env` of the workflows around it, not expanded. */
  readonly env?: Record<string, string>
  /** The `exclusive` locks that are held. */
  readonly locks?: readonly string[]
}

/** One action with its inputs, within a call. A wrapper that needs it changed passes on a copy. */
export interface Run {
  readonly identity: Identity
  /** As its own script has it. */
  readonly action: Action
  readonly inputs: InputValues
  readonly approvedBy: string | null
  readonly inherited: Inherited
  /** The steps of a workflow that an earlier run or attempt has finished. */
  readonly keptSteps?: ReadonlyMap<string, FinishedStep>
  readonly signal?: AbortSignal
  readonly emit: EventListener
  /** For whoever waits for a service to be ready, and not for its end. */
  readonly onReady?: (result: Result) => void
}

/** Is it the run of the action that was called? */
export function isTopRun({ inherited }: Run): boolean {
  return inherited.parent === undefined
}
