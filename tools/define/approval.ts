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
   * out. Show all of it with the question.
   */
  details?: string
  /** The workflow's step that asks, after the steps around it. */
  step?: readonly string[]
  /** Aborts when the answer is no longer wanted. */
  signal?: AbortSignal
}

/** For a channel that shows one text. The question leads, so that no details can pass for it. */
export function questionWithDetails({ question, details }: ApprovalRequest): string {
  return details === undefined ? question : `${question}\n\n${headingOf(details)}\n${details}`
}

/** With the length, so that a reader can tell whether a channel has shown all of it. */
export function headingOf(details: string): string {
  const lines = details.replace(/\n$/, '').split('\n').length
  return `Details (${lines} ${lines === 1 ? 'line' : 'lines'}):`
}

/** `by` says who or what approved, for the audit log. */
export type Answer = { by: string } | 'declined' | 'unavailable'

export type Approver = (request: ApprovalRequest) => Answer | Promise<Answer>
