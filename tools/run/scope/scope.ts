import type { Result } from '../../define/result.js'
import type { ReadConfirmation } from '../../policy/confirmation.js'
import type { ApprovedCall } from '../model/call.js'
import type { Host } from '../model/host.js'
import type { Outcome } from '../model/outcome.js'
import type { RunClock } from '../model/run-clock.js'
import type { Inherited, Run } from '../model/run.js'
import type { RunOutput } from '../output/run-output.js'
import type { AllFiles } from '../staged/all-files.js'
import type { Staging } from '../staged/staging.js'
import { CallSecrets, type Fetched } from './call-secrets.js'
import { CallServices } from './call-services.js'

/** What the runs of one call share, and change as they go. */
export interface Shared {
  /** By the wall clock, to compare with the times of files. */
  readonly startedAt: number
  /** By `needKey`: each of `needs` runs once, unless a step has run it. */
  readonly needs: Map<string, Promise<Result>>
  readonly services: CallServices
  readonly secrets: CallSecrets
  /** Present in a call that works on what is staged. */
  readonly staging?: Staging | AllFiles
  /** Another call runs after this one, and may need its services. */
  readonly isFollowed?: boolean
}

/** An action that is needed in two environments runs in each. */
export function needKey(id: string, environment: string | undefined): string {
  return environment === undefined ? id : `${id} ${environment}`
}

export function idOfNeed(key: string): string {
  return key.split(' ', 1)[0]!
}

export function newShared(call: ApprovedCall, fetched?: Fetched): Shared {
  return {
    startedAt: Date.now(),
    needs: new Map(),
    services: new CallServices(call.root),
    secrets: new CallSecrets(call, fetched),
  }
}

/** What is the same for every run of a call. */
export interface CallScope {
  readonly call: ApprovedCall
  readonly host: Host
  readonly shared: Shared
  /** That of the run around the one that is to start. */
  readonly clock?: RunClock
}

/** Another action, for a run to start. */
export interface Child {
  id: string
  inputs: unknown
  /** Defaults to the parent's. */
  signal?: AbortSignal
  /** For a step of a workflow, with the question that comes before it. */
  step?: Pick<Inherited, 'staged' | 'inline'> & {
    name: string
    /** What its events carry: its name, and for a run of a matrix, a label too. */
    path: string[]
    question?: ReadConfirmation
  }
}

/** What a wrapper or a body gets. */
export interface Scope extends CallScope {
  readonly run: Run
  readonly output: RunOutput
  readonly clock: RunClock
  /** Passed in, since what runs a child imports every wrapper and body. */
  readonly startChild: (parent: Scope, child: Child) => Promise<Result>
  /** The body of a service calls it once it is ready. */
  readonly announceReady?: () => void
}

export type Body = (scope: Scope) => Promise<Outcome>

/** Does something around `next`, which is the remaining wrappers and then the body. */
export type Wrapper = (scope: Scope, next: Body) => Promise<Outcome>

export function withRun(scope: Scope, changes: Partial<Run>): Scope {
  return { ...scope, run: { ...scope.run, ...changes } }
}
