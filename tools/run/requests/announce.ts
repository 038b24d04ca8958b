import type { Result } from '../../define/result.js'
import type { AuditRecord } from '../../state/audit/record.js'
import { audienceOf, hearsOf, notify } from '../output/notify/notify.js'
import { approveCommand } from './messages.js'
import type { Requester } from './requester.js'

/** Posts a new request, once to each webhook. Gives the warnings, lest the agent wait for no one. */
export async function announce(
  { admitted, identity }: Requester,
  { result, record }: { result: Result; record: AuditRecord | undefined },
): Promise<string> {
  let warnings = ''
  const audience = audienceOf(admitted, (event) => {
    if (event.type === 'output') warnings += event.chunk.toString()
  })
  const message = `Within an hour, a person can run this in the agent's checkout: ${approveCommand(identity.runId)}`
  const forPeople = { ...result, error: result.error && { ...result.error, message } }
  const others = audience.targets.filter((target) => !hearsOf(target, 'request'))
  await Promise.all([
    notify(audience, { occasion: 'request', identity, result: forPeople, record }),
    notify({ ...audience, targets: others }, { occasion: 'refused', identity, result, record }),
  ])
  return warnings
}
