import { requireSecrets } from '../../policy/grants.js'
import { isWeakValue } from '../../policy/redaction/redactor.js'
import type { Grant } from '../../policy/secrets.js'
import type { Scope } from '../scope/scope.js'

/** The grant of a body that is about to start. Says what differs from the files that it names. */
export async function takeGrant({ call, host, shared, run, output }: Scope): Promise<Grant> {
  const { action } = run
  const grant = await shared.secrets.grantFetched(action, { ...run, host })
  for (const warning of shared.secrets.unsaid(grant.warnings)) output.note(`warning: ${warning}`)
  requireSecrets(call.config, [{ action, environment: run.identity.environment, grant }])

  const withheld = shared.secrets.unsaid(grant.withheldFromFiles)
  if (withheld.length > 0) {
    output.note(
      `withheld from ${action.id}: ${withheld.join(', ')}. List in "secrets" what it needs.`,
    )
  }
  const weak = Object.entries(grant.secrets)
    .filter(([, value]) => isWeakValue(value) && grant.masked.includes(value))
    .map(([name]) => name)
  if (weak.length > 0) {
    output.note(
      `warning: too short or plain to mask, except in pairs and URLs: ${weak.join(', ')}.`,
    )
  }
  return grant
}
