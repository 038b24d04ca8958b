import type { Action } from '../catalog/action.js'
import type { ApprovalRequest } from '../define/approval.js'
import type { Caller } from '../define/caller.js'
import type { Result } from '../define/result.js'

export interface OpsOptions {
  /** Any folder of the repository. Defaults to the current one. */
  root?: string
  /** Defaults to `agent`. */
  caller?: Caller
  /** Names a conversation. An agent's calls in it share the loop guards and the budget. */
  sessionId?: string
  /** Asks a person, who must see `details` too. Only `true` approves. Without it, what needs approval is refused. */
  approve?: (request: ApprovalRequest) => boolean | Promise<boolean>
}

export interface Ops {
  /** The actions that the caller may run. */
  list(): Promise<Action[]>
  /** Takes an id or a tool name. A refusal or a failure is a Result, not a throw. */
  invoke(id: string, inputs?: unknown, options?: { signal?: AbortSignal }): Promise<Result>
}
