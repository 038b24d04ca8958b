import type { Action } from '../../catalog/action.js'
import type { InputValues } from '../../define/inputs.js'
import type { Result } from '../../define/result.js'
import type { Job, RawOutcome, Snapshot } from '../../process/protocol.js'
import type { Exit, Tree } from '../../process/tree.js'
import type { RunClock } from '../model/run-clock.js'
import type { SpareWorker } from '../model/spare-worker.js'
import type { RunOutput } from '../output/run-output.js'
import type { Screen } from '../output/screen.js'
import type { Child } from '../scope/scope.js'
import type { Setting } from './environment.js'
import type { Connection } from './wire.js'

/** All that is needed to start the process of a body. */
export interface ProcessPlan extends Setting {
  root: string
  action: Action
  snapshot: Snapshot | null
  inputs: InputValues
  /** The names of the inputs that are lists of staged paths. */
  stagedLists: string[]
  secrets: Record<string, string>
  /** Wraps the command line in the sandboxes that apply. */
  confine: (argv: string[]) => string[]
  connection: Connection
  screen: Screen
  spareWorker?: SpareWorker
  step?: Job['step']
  hook?: Job['hook']
  /** Redacts a text. */
  mask: (text: string) => string
  timeoutMs: number
  clock: RunClock
  signal?: AbortSignal
  output: Pick<RunOutput, 'write' | 'progress'>
  /** Answers a script's `runAction`. */
  runAction: (child: Child) => Promise<Result>
  /** Answers its `confirm`. It resolves only if the script may go on. */
  confirm: (given: unknown, signal: AbortSignal) => Promise<void>
}

/** A body that has started. */
export interface Started {
  tree: Tree
  /** May resolve a moment before the process has gone. */
  isOver?: Promise<Exit>
  outcome(exit: Exit, stderr: string): RawOutcome | Promise<RawOutcome>
}
