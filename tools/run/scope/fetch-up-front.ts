import { foreseeRuns } from '../../policy/foreseen-runs.js'
import { grantIn, requireSecrets } from '../../policy/grants.js'
import type { Run } from '../model/run.js'
import type { CallScope } from './scope.js'

/**
 * Runs the sources of all that is sure to run, so that a person is prompted at the start, and a
 * failure leaves nothing half done. Any other source runs when its action is due.
 */
export async function fetchUpFront({ call, host, shared }: CallScope, run: Run): Promise<void> {
  const { config, graph } = call
  if (!config.secretSources && !config.environments) return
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
