import type { Action } from '../../catalog/action.js'
import { grantAll, placesForSecrets } from '../../policy/grants.js'
import { neededBy, type Check, type Finding } from './finding.js'

/** A finding names a secret, and never shows its value. */
export const checkSecrets: Check = async ({ root, config, runnable }) => {
  const { grants } = await grantAll(root, { config, actions: runnable })
  // By name and place, since two actions may look for one name in different files.
  const missing = new Map<string, { name: string; places: string; actions: Action[] }>()
  for (const action of runnable) {
    for (const name of grants.get(action.id)?.missing ?? []) {
      const places = placesForSecrets(config, action)
      const entry = missing.get(`${name} ${places}`) ?? { name, places, actions: [] }
      entry.actions.push(action)
      missing.set(`${name} ${places}`, entry)
    }
  }
  const webhooks = new Set(config.notify?.map(({ urlSecret }) => urlSecret))
  const isSet = (name: string): boolean => [...grants.values()].some((each) => each.webhooks[name])

  const findings: Finding[] = [
    ...[...missing.values()].map(({ name, places, actions }): Finding => ({
      status: 'fail',
      message: `${name} is not set. ${neededBy(actions)}`,
      fix: `Set it in ${places}.`,
    })),
    ...[...webhooks]
      .filter((name) => runnable.length > 0 && !isSet(name))
      .map((name): Finding => ({
        status: 'warn',
        message: `${name} is not set, so its notifications are not sent.`,
        fix: `Set it in ${placesForSecrets(config)}.`,
      })),
  ]
  return findings.length > 0 ? findings : [{ status: 'ok', message: 'None is missing' }]
}
