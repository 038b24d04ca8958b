import type { Action } from '../../catalog/action.js'
import type { Caller } from '../../define/caller.js'
import type { HookContext } from '../../define/git-hook.js'
import type { Approver } from '../../policy/approval.js'
import type { Conversation } from '../../policy/conversation.js'
import type { Pin } from '../../policy/pin.js'
import type { GivenInputs, InputFaultListener } from '../admission/inputs.js'
import type { SpareWorker } from './spare-worker.js'
import type { EventListener } from './events.js'

/** All that a surface tells `invoke()`. */
export interface Call {
  /** An id as a person may type it, or a tool name. */
  id: string
  /** Where one action's tool name is like another's id, the tool is meant. */
  byToolName?: boolean
  caller: Caller
  inputs?: unknown
  /** In place of `inputs`, for a surface that needs the action's types to read its text. */
  readInputs?: (action: Action) => GivenInputs | Promise<GivenInputs>
  /** Hears what is wrong with each input, for a form to show beside its field. */
  onInputFault?: InputFaultListener
  approve?: Approver
  onEvent?: EventListener
  signal?: AbortSignal
  /** The conversation, for an agent. */
  sessionId?: string
  /** The id of a workflow's failed run, whose steps that succeeded are not run again. */
  resume?: string
  /** Return once the service is ready, and leave it running. An agent's and the panel's calls do. */
  detach?: boolean
  /** For the caller `hook`: what git gave it. */
  hook?: HookContext
  /** What the loop guards go by. */
  conversation?: Conversation
  /** Set by a server for agents. Its calls go by the generated spec, whoever the caller is. */
  server?: { pin?: Pin; toolset?: string; worker: SpareWorker }
  /** Wraps each process of the run in the sandbox of the program that hosts ops. */
  confine?: (argv: string[]) => string[]
  /** Whether stdin and stdout are a person's terminal. */
  terminal?: boolean
}
