import type { ElicitRequestFormParams, ServerContext } from '@modelcontextprotocol/server'
import { isRecord, recordOf } from '../../base/json.js'
import {
  questionWithDetails,
  type Answer,
  type ApprovalRequest,
  type Approver,
} from '../../define/approval.js'

/** How long a question waits for a person. */
export const ANSWER_WITHIN_MS = 10 * 60_000

/** An `elicitation` capability that names no mode means forms. */
export function offersForms(capabilities: unknown): boolean {
  const elicitation = isRecord(capabilities) ? capabilities.elicitation : undefined
  return isRecord(elicitation) && ('form' in elicitation || !('url' in elicitation))
}

/** `codex exec` offers forms, and in some modes declines each by itself, as a person would. */
export function isHeadless({ mcpReq }: ServerContext): boolean {
  return recordOf(mcpReq._meta?.['x-codex-turn-metadata']).turn_trigger === 'exec'
}

/** A client may fill in the default by itself, or put it under the Enter key. */
export function approvalForm(request: ApprovalRequest): ElicitRequestFormParams {
  return {
    mode: 'form',
    message: questionWithDetails(request),
    requestedSchema: {
      type: 'object',
      properties: { approve: { type: 'boolean', title: 'Approve', default: false } },
      required: ['approve'],
    },
  }
}

/** A client with no person before it cancels, or accepts an empty form. Neither is a yes or a no. */
export function readAnswer({ action, content }: { action: string; content?: object }): Answer {
  if (action === 'decline') return 'declined'
  const approve = action === 'accept' ? recordOf(content).approve : undefined
  if (typeof approve !== 'boolean') return 'unavailable'
  return approve ? { by: 'elicitation' } : 'declined'
}

/** Before revision 2026-07-28, the server sends a request of its own while the call stays open. */
export function askByRequest({ mcpReq }: ServerContext): Approver {
  return async (request) => {
    try {
      const response = await mcpReq.send(
        { method: 'elicitation/create', params: approvalForm(request) },
        { signal: request.signal ?? mcpReq.signal, timeout: ANSWER_WITHIN_MS },
      )
      return readAnswer(response)
    } catch {
      return 'unavailable'
    }
  }
}
