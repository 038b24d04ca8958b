import { codeOf } from '../../../base/errors.js'
import { questionWithDetails, type Approver } from '../../../define/approval.js'
import { fence } from '../../../generate/markdown.js'
import { RUN } from '../wire.js'
import type { Agent, Execution, Host } from './host.js'
import { oneAtATime } from './one-at-a-time.js'

const BY_HARNESS = { by: 'harness' }

/** Through the approval service, which works only while the model has a turn. */
export function askDuringTurn(host: Host, execution: Execution): Approver | undefined {
  const { agent, name: toolName, callId } = execution
  const approval = host.get('approval')
  if (!approval || !agent) return undefined
  // So it is for a subagent and with full access. Harness would say no, and no person would have.
  if ((approval.overrideOf?.(agent.session) ?? approval.config?.policy) === 'never') {
    return undefined
  }

  return oneAtATime(agent, async (request) => {
    const { signal = execution.signal } = request
    const reason = questionWithDetails(request)
    const outcome = await approval.request({ agent, toolName, callId, reason, signal })
    if (outcome === 'allowed-once') return BY_HARNESS
    return outcome === 'rejected' ? 'declined' : 'unavailable'
  })
}

/**
 * False in a headless dsh, whose approval service has no listener. dsh offers no way to learn that
 * short of asking, which is too late for a script that asks in its run.
 */
export function hasAnswerer(host: Host): boolean {
  const listeners = host.get('approval')?.overrideOf && host.events?._hooks
  return !listeners || Boolean(listeners['approval/request']?.length)
}

/** Through the question service, which also works between turns. */
export function askBetweenTurns(host: Host, agent: Agent): Approver | undefined {
  const service = host.get('userQuestions')
  if (!service) return undefined

  return oneAtATime(agent, async (request) => {
    const asked = {
      id: 'ops-approval',
      question: `Run ${request.actionId}?`,
      // The web UI draws this as Markdown.
      detail: fence(questionWithDetails(request)),
      options: [{ label: 'Cancel' }, { label: RUN }],
    }
    try {
      const { answers } = await service.ask({ agent, signal: request.signal, questions: [asked] })
      const approved = answers.some(({ id, selected }) => id === asked.id && selected.includes(RUN))
      return approved ? BY_HARNESS : 'declined'
    } catch (error) {
      // The person has closed the question.
      return codeOf(error) === 'ASK_CANCELLED' ? 'declined' : 'unavailable'
    }
  })
}
