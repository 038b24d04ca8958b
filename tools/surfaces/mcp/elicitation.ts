import type { ElicitRequestFormParams, ServerContext } from '@modelcontextprotocol/server'
import { isRecord } from '../../base/json.js'
import type { Answer, ApprovalRequest, Approver } from '../../define/approval.js'

/** How long a question waits for a person. */
export const ANSWER_WITHIN_MS = 10 * 60_000

/** An `elicitation` capability that names no mode means forms. */
export function offersForms(capabilities: unknown): boolean {
  const elicitation = isRecord(capabilities) ? capabilities.elicitation : undefined
  return isRecord(elicitation) && ('form' in elicitation || !('url' in elicitation))
}

/** Accepting is the approval. The field gives a client that only draws forms something to draw. */
export function approvalForm({ question }: ApprovalRequest): ElicitRequestFormParams {
  return {
    mode: 'form',
    message: question,
    requestedSchema: {
      type: 'object',
      properties: { approve: { type: 'boolean', title: 'Approve', default: true } },
    },
  }
}

export function readAnswer({ action, content = {} }: { action: string; content?: object }): Answer {
  const isApproved = action === 'accept' && !Object.values(content).includes(false)
  return isApproved ? { by: 'elicitation' } : 'declined'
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
