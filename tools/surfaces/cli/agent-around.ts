import { parentRunOf } from '../../policy/lineage.js'
import type { ServiceQuery } from '../../api/services.js'

/** The conversation, if this command comes from an agent's shell or from a run of an agent. */
export function agentAround(): ServiceQuery['agent'] {
  const parent = parentRunOf(process.env)
  if (parent?.caller === 'agent') return { sessionId: parent.sessionId }
  return process.env.OPS_SESSION ? { sessionId: process.env.OPS_SESSION } : undefined
}
