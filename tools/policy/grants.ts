import type { Action, Catalog } from '../catalog/action.js'
import type { Graph } from '../catalog/graph.js'
import type { Config } from '../define/config.js'
import { Failure } from '../define/failure.js'
import type { Environment } from '../process/tree.js'
import { Redactor } from './redaction/redactor.js'
import { grant, type Grant } from './secrets.js'
import { typedFolder } from './typed-folder.js'

export interface ActionGrant extends Grant {
  /** If so, a later reading may give another grant. */
  hasFiles: boolean
  /** For each withheld variable that an envFile sets: "NAME (file)". */
  withheldFromFiles: string[]
  warnings: string[]
}

export interface Grants {
  /** By action id. */
  grants: ReadonlyMap<string, ActionGrant>
  /** What they were made from, before any envFile. */
  environment: Environment
  /** One for the whole call, since one action's secret can reach another as an input. */
  redactor: Redactor
}

export async function grantAll(root: string, { config, actions }: Catalog): Promise<Grants> {
  const environment = { ...process.env, INIT_CWD: typedFolder(process.env, process.cwd()) }
  const grants = new Map<string, ActionGrant>()
  // Most actions declare nothing, and can share a grant.
  const alike = new Map<string, ActionGrant>()
  for (const action of actions) {
    const key = JSON.stringify([action.envFile, action.secrets])
    const granted = alike.get(key) ?? (await grantFor(root, config, action, environment))
    alike.set(key, granted)
    grants.set(action.id, granted)
  }
  const masked = new Set([...alike.values()].flatMap((each) => each.masked))
  return { grants, environment, redactor: new Redactor([...masked], config.redact) }
}

/** What an action gets of an environment and of its envFiles, as they are now. */
export async function grantFor(
  root: string,
  config: Config,
  action: Action,
  environment: Environment,
): Promise<ActionGrant> {
  const files = envFilesOf(config, action)
  const grantOf = (env: Environment): Grant => grant(env, action.secrets, config)
  if (files.length === 0) {
    return { ...grantOf(environment), hasFiles: false, withheldFromFiles: [], warnings: [] }
  }
  const { withEnvFiles } = await import('./env-files.js')
  const isWithheld = (name: string, value: string): boolean =>
    !Object.hasOwn(grantOf({ [name]: value }).env, name)
  const { env, origins, warnings } = withEnvFiles(root, files, environment, isWithheld)
  const granted = grantOf(env)
  const withheldFromFiles = granted.withheld
    .filter((name) => origins.has(name))
    .map((name) => `${name} (${origins.get(name)})`)
  return { ...granted, hasFiles: true, withheldFromFiles, warnings }
}

/** For a refusal that comes before any action is known. */
export function basicRedactor(): Redactor {
  return new Redactor(grant(process.env, [], {}).masked)
}

/** Before a call starts. An action's envFile may yet be written by what runs before the action. */
export function requireSecretsUpFront(
  config: Config,
  graph: Graph,
  called: Action,
  grants: Grants['grants'],
): void {
  const first = startingFirst(graph, called.id)
  const all = graph.reach(called).map((action) => [action, grants.get(action.id)!] as const)
  requireSecrets(
    config,
    all.filter(([{ id }, { hasFiles }]) => !hasFiles || first.includes(id)),
  )
}

export function requireSecrets(config: Config, granted: (readonly [Action, Grant])[]): void {
  const lines = granted.flatMap(([action, { missing }]) => {
    const places = placesForSecrets(config, action)
    return missing.length > 0
      ? `${action.id} needs ${missing.join(', ')}. A person can set that in ${places}.`
      : []
  })
  if (lines.length > 0) throw new Failure('MISSING_SECRET', lines.join('\n'))
}

/** The ids of the actions that start before any other has ended. */
function startingFirst(graph: Graph, id: string): string[] {
  const { needs: [need] = [], steps = {} } = graph.get(id)
  if (need) return startingFirst(graph, need)
  const unblocked = Object.values(steps).filter(({ needs }) => needs.length === 0)
  return [id, ...unblocked.flatMap(({ uses }) => startingFirst(graph, uses))]
}

export function placesForSecrets(config: Config, action?: Action): string {
  return ['the environment', ...envFilesOf(config, action)].join(' or ')
}

function envFilesOf(config: Config, action?: Action): string[] {
  return [config.envFile ?? [], action?.envFile ?? []].flat()
}
