import type { Result } from '../../define/result.js'
import { foreseeRuns } from '../../policy/foreseen-runs.js'
import { grantIn, requireSecrets } from '../../policy/grants.js'
import type { Run } from '../model/run.js'
import { audienceOf, refuseAndNotify } from '../output/notify/notify.js'
import type { CallScope } from './scope.js'

/**
 * Runs the sources of all that is sure to run, so that a person is prompted at the start, and a
 * failure leaves nothing half done. Any other source runs when its action is due.
 * Gives the refusal, if one fails.
 */
export async function fetchUpFront(scope: CallScope, run: Run): Promise<Result | undefined> {
  const { call, shared } = scope
  if (!call.config.secretSources && !call.config.environments) return undefined
  try {
    await fetchForeseen(scope, run)
    return undefined
  } catch (error) {
    const { identity, inputs, approvedBy, emit } = run
    const { redactor } = shared.secrets
    return refuseAndNotify(audienceOf(call, emit), identity, {
      error,
      redactor,
      inputs,
      approvedBy,
    })
  }
}

async function fetchForeseen({ call, host, shared }: CallScope, run: Run): Promise<void> {
  const { config, graph } = call
  const foreseen = foreseeRuns(graph, run.action.id, run.inputs, run.keptSteps)
  for (const { action, environment } of foreseen.filter(
    (each) => each.isCertain && !each.asksLater,
  )) {
    const { toFetch } = await grantIn(call, action, environment)
    if (toFetch.length === 0) continue
    const identity = { ...run.identity, environment }
    const grant = await shared.secrets.grantFetched(action, { ...run, identity, host })
    const missing = grant.missing.filter((name) => toFetch.includes(name))
    requireSecrets(config, [{ action, environment, grant: { ...grant, missing } }])
  }
}
