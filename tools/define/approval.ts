import type { Json } from '../base/json.js'
import type { Effect } from './action.js'

/** What a person is asked. */
export interface ApprovalRequest {
  actionId: string
  effect: Effect
  /** The actual inputs, redacted. */
  inputs: Json
  /** The environment that the run has chosen or inherited. */
  environment?: string
  /** The action, its inputs and every question, as lines of text that are safe to show. */
  question: string
  /**
   * What will happen, such as a plan: masked text of many lines, with control characters spelled
   * out. Show all of it before the question.
   */
  details?: string
  /** Aborts when the answer is no longer wanted. */
  signal?: AbortSignal
}

/** `by` says who or what approved, for the audit log. */
export type Answer = { by: string } | 'declined' | 'unavailable'

export type Approver = (request: ApprovalRequest) => Answer | Promise<Answer>
