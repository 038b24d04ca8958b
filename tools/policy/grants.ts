import type { Action, Catalog } from '../catalog/action.js'
import type { Config } from '../define/config.js'
import { Failure } from '../define/failure.js'
import { withEnvFiles } from './env-files.js'
import { Redactor } from './redaction/redactor.js'
import { grant, type Grant } from './secrets.js'

export interface Grants {
  /** By action id. */
  grants: ReadonlyMap<string, Grant>
  /** One for the whole call, since one action's secret can reach another as an input. */
  redactor: Redactor
}

export async function grantAll(root: string, { config, actions }: Catalog): Promise<Grants> {
  const grants = new Map<string, Grant>()
  // Most actions declare nothing, and can share a grant.
  const alike = new Map<string, Grant>()
  for (const action of actions) {
    const key = JSON.stringify([action.envFile, action.secrets])
    const granted =
      alike.get(key) ??
      grant(
        await withEnvFiles(root, envFilesOf(config, action), process.env),
        action.secrets,
        config,
      )
    alike.set(key, granted)
    grants.set(action.id, granted)
  }
  const masked = new Set([...alike.values()].flatMap((each) => each.masked))
  return { grants, redactor: new Redactor([...masked], config.redact) }
}

/** For a refusal that comes before any action is known. */
export function basicRedactor(): Redactor {
  return new Redactor(grant(process.env, [], {}).masked)
}

export function requireSecrets({ config, actions }: Catalog, grants: Grants['grants']): void {
  const lines = actions.flatMap((action) => {
    const missing = grants.get(action.id)?.missing ?? []
    const places = placesForSecrets(config, action)
    return missing.length > 0
      ? `${action.id} needs ${missing.join(', ')}. A person can set that in ${places}.`
      : []
  })
  if (lines.length > 0) throw new Failure('MISSING_SECRET', lines.join('\n'))
}

export function placesForSecrets(config: Config, action?: Action): string {
  return ['the environment', ...envFilesOf(config, action)].join(' or ')
}

function envFilesOf(config: Config, action?: Action): string[] {
  return [config.envFile ?? [], action?.envFile ?? []].flat()
}
