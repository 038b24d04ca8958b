import { generatedActionsIfAny } from '../../catalog/generated-catalog.js'
import { isNamed } from '../../catalog/secret-names.js'
import { withoutSecrets } from '../../policy/secrets.js'
import type { Environment } from '../../process/tree.js'
import type { ApprovedCall } from '../model/call.js'

/**
 * git's filters need their keys, so it gets all that a person's own git would. But an agent can
 * edit a filter, and so read whatever git gets: for its calls the secrets are withheld.
 */
export function gitEnvironment(
  { root, config, graph }: ApprovedCall,
  isForAgent: boolean,
): { env: Environment; lacksSecrets: boolean } {
  if (!isForAgent) return { env: process.env, lacksSecrets: false }
  const { passEnv = [], notify = [] } = config
  const harmless = withoutSecrets(process.env, [
    ...[...generatedActionsIfAny(root), ...graph.actions].flatMap(({ secrets }) => secrets),
    ...notify.map(({ urlSecret }) => urlSecret),
  ])
  const all = Object.entries(process.env)
  const given = all.filter(([name]) => name in harmless || isNamed(name, passEnv))
  return { env: Object.fromEntries(given), lacksSecrets: given.length < all.length }
}
