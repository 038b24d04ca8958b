import type { Action } from '../../catalog/action.js'
import type { Graph } from '../../catalog/graph.js'
import type { Caller } from '../../define/caller.js'
import type { Config } from '../../define/config.js'
import type { HookContext } from '../../define/git-hook.js'
import type { InputValues } from '../../define/inputs.js'
import type { Result } from '../../define/result.js'
import type { Grants } from '../../policy/grants.js'
import type { Redactor } from '../../policy/redaction/redactor.js'
import type { Snapshot } from '../../process/protocol.js'
import type { FinishedStep } from '../../state/journal.js'
import type { ServiceRecord } from '../../state/services.js'
import type { EventListener } from './events.js'

export interface GivenInputs {
  values: unknown
  /** What the surface could not read, to be reported with the rest. */
  problems?: string[]
  /** `--force`. It is read with the inputs, since an input of that name takes the flag. */
  force?: boolean
  /** `--all-files`, which is read likewise. */
  allFiles?: boolean
  /** A model wrote the values, and may have sent a number, a boolean or a list as a string. */
  byModel?: boolean
  /** A person gave the values, so an input with `outside` may leave the repository. */
  byPerson?: boolean
  /** The names of the values that do not count towards the limit on size. */
  unbounded?: string[]
}

/** `fault` follows the input's name in a sentence: "must be at least 1". */
export type InputFaultListener = (name: string, fault: string) => void

export type Masks = Pick<Redactor, 'text' | 'json'>

/** What a caller asks for, and how it follows the answer. */
export interface Call {
  /** An id as a person may type it, or a tool name. */
  id: string
  /** Where one action's tool name is like another's id, the tool is meant. */
  byToolName?: boolean
  /** The id stood where a command may, so a wrong one may be a mistyped command. */
  orCommand?: boolean
  caller: Caller
  /** The conversation, for an agent. */
  sessionId?: string
  inputs?: unknown
  /** In place of `inputs`, for a surface that needs the action's types to read its text. */
  readInputs?: (action: Action) => GivenInputs | Promise<GivenInputs>
  /** Gets the call's masks as soon as they are known, for a surface that shows what was typed. */
  onMasks?: (masks: Masks) => void
  /** Hears what is wrong with each input, for a form to show beside its field. */
  onInputFault?: InputFaultListener
  onEvent?: EventListener
  /** It is approved, and its turn has come. Not for one that has already run as another's need. */
  onStart?: () => void
  /** It has succeeded, and the next of several calls waits for this. */
  onDone?: (result: Result) => void | Promise<void>
  signal?: AbortSignal
  /** For an agent: the Result's logs leave out what its `data` holds. */
  showsOutputOnce?: boolean
  /** The id of a workflow's failed run, whose steps that succeeded are not run again. */
  resume?: string
  /** Return once the service is ready, and leave it running. An agent's and the panel's calls do. */
  detach?: boolean
  /** Restart this service, which an earlier call of the action started, and run nothing else. */
  restart?: ServiceRecord
  /** Awaited before anything starts, for a call that takes the place of a running service. */
  onApproved?: () => Promise<void>
  /** For the caller `hook`: what git gave it. */
  hook?: HookContext
  /** It is one of several, which a person approves together or not at all. */
  isInSeries?: boolean
  /** A person has just approved this agent's request, in this process. */
  approved?: ApprovedRequest
}

export interface ApprovedRequest {
  /** The answer to all that would be asked up front. */
  by: string
  /** Of all the code that the call reached when they saw it. */
  codeHash: string
  /** What joins the run's records to those of the request. */
  trail: {
    requestId: string
    shownHash: string
    traceId: string
    sessionId: string | null
    agentClient: string | undefined
  }
}

/** The scripts of a call, as they were when it was judged. */
export interface AdmittedCode {
  /** One hash for an action's script and all that it imports. */
  hashOf(actionId: string): string
  snapshotOf(actionId: string): Promise<Snapshot | null>
}

/** A call that has passed the gate, with valid inputs. Nothing in it changes afterwards. */
export interface AdmittedCall extends Readonly<Grants> {
  readonly root: string
  readonly config: Config
  /** The action that was called, with the effect and the approvals of all that it reaches. */
  readonly action: Action
  /** Each action that the call reaches, as its own script has it. */
  readonly graph: Graph
  readonly code: AdmittedCode
  readonly held?: HeldCode
  readonly inputs: InputValues
  /** Whether a person made the call, at a terminal or in the panel. */
  readonly byPerson: boolean
  /** Who approved a change of its pinned code. */
  readonly changeApprovedBy?: string
  readonly hook?: HookContext
  /** No result of the cache is used. */
  readonly force?: boolean
  /** `staged` steps get every tracked match, and nothing is hidden or staged. */
  readonly allFiles?: boolean
  /** What `--resume` takes over from an earlier run. */
  readonly keptSteps?: ReadonlyMap<string, FinishedStep>
}

/** By action id, and then by file. */
export type CodeHashes = ReadonlyMap<string, ReadonlyMap<string, string | null>>

/** The files that a call's processes will read, as they were when a person vouched for them. */
export interface HeldCode {
  by: 'pin' | 'request'
  hashes: CodeHashes
}

/** Its runs mask with the redactor that they share, which also learns what is read later. */
export interface ApprovedCall extends Omit<AdmittedCall, 'redactor'> {
  /** Who approved, by the key of each question that was asked up front. */
  readonly approvals: ReadonlyMap<string, string>
}
