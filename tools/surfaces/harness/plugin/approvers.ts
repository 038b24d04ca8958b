import type { Approver } from '../../../define/approval.js'
import { fence } from '../../../generate/markdown.js'
import type { Agent, Execution, Host } from './host.js'

const BY_HARNESS = { by: 'harness' }
const RUN = 'Run'

/** Through the approval service, which works only while the model has a turn. */
export function askDuringTurn(host: Host, execution: Execution): Approver {
  return async ({ question, signal = execution.signal }) => {
    const { agent, name: toolName, callId } = execution
    const approval = host.get('approval')
    if (!approval || !agent) return 'unavailable'
    try {
      const outcome = await approval.request({ agent, toolName, callId, reason: question, signal })
      if (outcome === 'allowed-once') return BY_HARNESS
      return outcome === 'rejected' ? 'declined' : 'unavailable'
    } catch {
      return 'unavailable'
    }
  }
}

/** Through the question service, which also works between turns. */
export function askBetweenTurns(host: Host, agent: Agent): Approver {
  return async ({ actionId, question, signal }) => {
    const service = host.get('userQuestions')
    if (!service) return 'unavailable'
    const asked = {
      id: 'ops-approval',
      question: `Run ${actionId}?`,
      // The web UI draws this as Markdown.
      detail: fence(question),
      options: [{ label: 'Cancel' }, { label: RUN }],
    }
    try {
      const { answers } = await service.ask({ agent, signal, questions: [asked] })
      const approved = answers.some(({ id, selected }) => id === asked.id && selected.includes(RUN))
      return approved ? BY_HARNESS : 'declined'
    } catch {
      return 'unavailable'
    }
  }
}
