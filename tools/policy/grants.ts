import type { Action, Catalog } from '../catalog/action.js'
import { declaredIn, declaredSecrets } from '../catalog/declared-secrets.js'
import type { Graph } from '../catalog/graph.js'
import type { ScriptStore } from '../catalog/script-store.js'
import type { Config } from '../define/config.js'
import { Failure } from '../define/failure.js'
import type { Environment } from '../process/tree.js'
import { Redactor } from './redaction/redactor.js'
import { secretValues } from './secret-values.js'
import { grant, type Grant } from './secrets.js'
import { typedFolder } from './typed-folder.js'

export interface ActionGrant extends Grant {
  /** If so, a later reading may give another grant. */
  hasFiles: boolean
  /** For each withheld variable that an envFile sets: "NAME (file)". */
  withheldFromFiles: string[]
  warnings: string[]
  /** The variables that its envFiles set. */
  namesInFiles: string[]
}

export interface Grants {
  /** By action id, from the envFiles as they were when the call was admitted. */
  grants: ReadonlyMap<string, ActionGrant>
  /** The caller's variables, secrets included, before any envFile. */
  environment: Environment
  /** The names that any action of the repository declares secret. */
  secretNames: readonly string[]
  /** The values of those, and of all that looks secret. */
  masked: readonly string[]
  /** One for the whole call, since one action's secret can reach another as an input. */
  redactor: Redactor
}

export async function grantAll(
  root: string,
  { config, actions }: Catalog,
  declared = declaredSecrets(root, { config, actions }),
): Promise<Grants> {
  const secretNames = [...new Set([...declared.names, ...declaredIn({ config, actions }).names])]
  const environment = { ...process.env, INIT_CWD: typedFolder(process.env, process.cwd()) }
  const grants = new Map<string, ActionGrant>()
  // Most actions declare nothing, and can share a grant.
  const alike = new Map<string, ActionGrant>()
  for (const action of actions) {
    const key = JSON.stringify([action.envFile, action.secrets])
    const granted =
      alike.get(key) ?? (await grantFor(root, config, action, { environment, secretNames }))
    alike.set(key, granted)
    grants.set(action.id, granted)
  }
  const everywhere = await secretValues(root, declared, environment)
  const masked = [...new Set([...alike.values()].flatMap((each) => each.masked).concat(everywhere))]
  const redactor = new Redactor(masked, config.redact)
  return { grants, environment, secretNames, masked, redactor }
}

/** What an action gets of an environment and of its envFiles, as they are now. */
export async function grantFor(
  root: string,
  config: Config,
  action: Action,
  { environment, secretNames }: Pick<Grants, 'environment' | 'secretNames'>,
): Promise<ActionGrant> {
  const files = envFilesOf(config, action)
  const grantOf = (env: Environment): Grant => grant(env, action.secrets, config)
  if (files.length === 0) {
    return {
      ...grantOf(environment),
      hasFiles: false,
      withheldFromFiles: [],
      warnings: [],
      namesInFiles: [],
    }
  }
  const { withEnvFiles } = await import('./env-files.js')
  const isWithheld = (name: string, value: string): boolean =>
    !Object.hasOwn(grantOf({ [name]: value }).env, name)
  const { env, origins, warnings } = withEnvFiles(root, files, environment, isWithheld)
  const granted = grantOf(env)
  const withheldFromFiles = granted.withheld
    .filter((name) => origins.has(name))
    .map((name) => `${name} (${origins.get(name)})`)
  const inFiles = await secretValues(root, { names: [...secretNames], envFiles: files }, env)
  const masked = [...granted.masked, ...inFiles]
  const namesInFiles = [...origins.keys()]
  return { ...granted, masked, hasFiles: true, withheldFromFiles, warnings, namesInFiles }
}

/** For a refusal that comes before the call's own actions are known. */
export async function redactorFor(store: ScriptStore): Promise<Redactor> {
  const declared = store.declaredSecrets()
  return new Redactor(await secretValues(store.root, declared, process.env), declared.redact)
}

/** For ops's own words, where no repository is at hand. */
export function basicRedactor(): Redactor {
  return new Redactor(grant(process.env, [], {}).masked)
}

/** Before a call starts. An action's envFile may yet be written by what runs before the action. */
export function requireSecretsUpFront(
  config: Config,
  graph: Graph,
  called: Action,
  grants: Grants['grants'],
  isFirstCall: boolean,
): void {
  const first = isFirstCall ? startingFirst(graph, called.id) : []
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
