import { generatedCatalogIfAny } from '../../../catalog/generated-catalog.js'
import { loadConfig } from '../../../catalog/load-action.js'
import type { ScriptStore } from '../../../catalog/script-store.js'
import { toAction } from '../../../catalog/to-action.js'
import type { Config, Notification } from '../../../define/config.js'
import { Failure } from '../../../define/failure.js'
import { grantAll } from '../../../policy/grants.js'
import type { Call } from '../../model/call.js'
import type { Host } from '../../model/host.js'
import type { Audience } from './audience.js'
import { audienceOf, hearsOf } from './notify.js'

/** The webhooks of a call that was refused before it was admitted. */
export async function earlyAudience(
  store: ScriptStore,
  { caller, onEvent }: Pick<Call, 'caller' | 'onEvent'>,
  { server }: Host,
): Promise<Audience> {
  const { root } = store
  const nobody = { root, targets: [], urls: {}, environment: {}, emit: onEvent }
  // For an agent, the config runs only if the generated one asks for it, and never unapproved.
  const isAgents = caller === 'agent' || server !== undefined
  if (isAgents && !wantsRefusals(generatedCatalogIfAny(root).config)) return nobody
  if (server?.pin?.changesIn([]).size) return nobody
  try {
    const config = await loadConfig(store)
    if (!wantsRefusals(config)) return nobody
    const action = toAction('', '', { description: '' })
    const granted = await grantAll(root, { config, actions: [action] })
    return audienceOf({ root, config, action, ...granted }, onEvent)
  } catch (error) {
    // The caller is about to be told what is wrong with the config or its envFile.
    if (error instanceof Failure) return nobody
    throw error
  }
}

function wantsRefusals({ notify }: Config): boolean {
  return Array.isArray(notify) && notify.some((target: Notification) => hearsOf(target, 'refused'))
}
