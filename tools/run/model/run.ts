import type { LoadedAction } from '../../catalog/load-catalog.js'
import type { ScriptStore } from '../../catalog/script-store.js'
import type { Caller } from '../../define/caller.js'
import type { InputValues } from '../../define/inputs.js'
import type { Result } from '../../define/result.js'
import type { Approver } from '../../policy/approval.js'
import type { Redactor } from '../../policy/redaction/redactor.js'
import type { Grant } from '../../policy/secrets.js'
import type { FinishedStep } from '../../state/journal.js'
import type { Call } from './call.js'
import type { EventListener } from './events.js'
import type { CallServices } from '../scope/call-services.js'
import type { Staging } from '../staged/staging.js'

/** What a run's audit records say of it, refused or not. */
export interface Identity {
  runId: string
  actionId: string
  caller: Caller
  traceId: string
  sessionId: string | null
  parentRunId: string | null
  step: string | null
  /** How many runs it is nested in. */
  depth: number
}

/** One run, and its ties to whoever started it. */
export interface Run extends Identity {
  startedAt: number
  signal?: AbortSignal
  emit: EventListener
  /** The `env` of the workflows around it, not expanded. */
  env?: Record<string, string>
  /** The `exclusive` locks that it and the runs around it hold. */
  locks?: readonly string[]
  /** The action that started it, within this call. */
  startedBy?: string
  /** For whoever waits for a service to be ready, and not for its end. */
  onReady?: (result: Result) => void
  /** What `--resume` takes over from an earlier run. */
  keptSteps?: Map<string, FinishedStep>
}

/** What all the runs of one call share. */
export interface Trace extends LoadedAction {
  store: Pick<ScriptStore, 'root' | 'snapshotOf'>
  services: CallServices
  call: Call
  /** Those of the action that was called. */
  inputs: InputValues
  /** By action id. */
  grants: Map<string, Grant>
  redactor: Redactor
  approve?: Approver
  /** Set while a call that works on what is staged runs. */
  staging?: Staging
  /** Who approved, by the key of each question that was asked up front. */
  approvals: Map<string, string>
  /** By action id: each of `needs` runs once, unless a step has run it. */
  needs: Map<string, Promise<Result>>
}
