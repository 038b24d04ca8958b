// What ops and its child processes say to each other. All of it is plain JSON.
import type { Json } from '../base/json.js'
import type { Progress } from '../define/context.js'
import type { HookContext } from '../define/git-hook.js'
import type { InputValues } from '../define/inputs.js'
import type { DefinitionKind } from '../define/mark.js'
import type { Result, ResultError } from '../define/result.js'
import type { StepContext } from '../define/workflow.js'
import type { Environment } from './tree.js'

export interface Position {
  /** Absolute. */
  file: string
  line: number
  column: number
}

export interface CompiledModule {
  code: string
  /** From each specifier to the URL that it resolved to. */
  imports: Record<string, string>
}

/** A script and its local imports as tsx compiled them, to be run again without tsx. */
export interface Snapshot {
  entry: string
  modules: Record<string, CompiledModule>
}

/** What a definition was made from. A cached definition is valid while none of this has changed. */
export interface Sources {
  /** From absolute path to the hash of the content. */
  files: Record<string, string | null>
  /** The same for files, present or not, that may change how these load but are no part of them. */
  surroundings?: Record<string, string | null>
  /** For the path of each relative import, as it is written: its `filesBehind`. */
  leads?: Record<string, string>
  /** Hashes of the variables that were read on import. */
  variables: Record<string, string | null>
  /** The script read files or ran programs on import, so its definition may differ each time. */
  volatile: boolean
}

export interface Described {
  /** Undefined when the default export is missing, null when it is no definition. */
  kind?: DefinitionKind | null
  /** A value that JSON cannot hold stands as `{ $unlike: 'function' }`. */
  definition: Json
  sources: Sources
  /** Null if the script cannot be run without tsx. */
  snapshot: Snapshot | null
}

export interface ImportFault {
  message: string
  position?: Position
}

export type Loaded = (Described | { faults: ImportFault[] }) & {
  /** The variables that this script, or one before it, has set on import. */
  variablesSet?: Environment
}

export interface LoaderRequest {
  files: string[]
}

/** One for each file, in the order of the request, after `ready`. */
export type LoaderMessage = { type: 'ready' } | { type: 'loaded'; loaded: Loaded }

/** Which function of a workflow's step to call, and what it gets. */
export interface StepJob {
  name: string
  /** `decide` calls `if`, `with` and `confirm` for each of `combinations`, and gives a `StepDecision` for each. */
  task: 'run' | 'matrix' | 'decide'
  steps: StepContext['steps']
  /** For `run`. */
  matrix?: Record<string, Json>
  combinations?: Record<string, Json>[]
}

export interface StepDecision {
  if?: unknown
  with?: unknown
  confirm?: unknown
}

export interface Job {
  root: string
  file: string
  snapshot: Snapshot | null
  inputs: InputValues
  /** The names of the inputs that are lists of staged paths. */
  stagedLists: string[]
  secrets: Record<string, string>
  interactive: boolean
  /** A question is asked on /dev/tty, since stdin is not the terminal. */
  asksOnTerminal?: boolean
  /** After a success, the worker says `over` and closes its output. Node takes milliseconds more to end. */
  hangsUp?: boolean
  hook?: HookContext
  /** In place of the script's `run`. */
  step?: StepJob
  cwd: string
  env: Environment
}

/** The stdout of a command, not yet parsed. `cut` when there was more than the limit. */
export interface Printed {
  text: string
  cut: boolean
}

/** How the body of an action ended, before its output is parsed and checked. */
export interface RawOutcome {
  data?: Json
  printed?: Printed
  exitCode?: number | null
  error?: ResultError
  /** The end of a failed command's stderr, for the error's message. */
  stderr?: string
  /** The script chose the message, so nothing is added to it. */
  deliberate?: boolean
}

/** What a spare worker gets before its job. */
export type WarmUp = 'warm up'

export type WorkerMessage =
  | { type: 'warm' }
  | { type: 'progress'; progress: Progress }
  | { type: 'call'; ticket: number; id: string; inputs: Json }
  | { type: 'confirm'; ticket: number; confirmation: Json }
  | { type: 'ended'; outcome: RawOutcome }
  /** The script's listeners for the exit have run too, and left the code at 0. */
  | { type: 'over' }

/** How the action that a script called has ended. For a question, no `error` is a yes. */
export interface CallAnswer extends Pick<Result, 'data' | 'error' | 'exitCode'> {
  ticket: number
}
