import type { Action, Catalog } from '../catalog/action.js'
import { declaredIn, declaredSecrets } from '../catalog/declared-secrets.js'
import { environmentNamed } from '../catalog/environments.js'
import type { Graph } from '../catalog/graph.js'
import { scriptIdOf } from '../catalog/inline-steps.js'
import type { ScriptStore } from '../catalog/script-store.js'
import { isNamed } from '../catalog/secret-names.js'
import type { Config } from '../define/config.js'
import { Failure } from '../define/failure.js'
import type { InputValues } from '../define/inputs.js'
import type { Environment } from '../process/tree.js'
import { foreseeRuns } from './foreseen-runs.js'
import { Redactor } from './redaction/redactor.js'
import { secretValues } from './secret-values.js'
import { grant, type Grant } from './secrets.js'
import { typedFolder } from './typed-folder.js'
import { envFilesOf, variablesOf, type Layers } from './variables.js'

export interface ActionGrant extends Grant {
  /** If so, a later reading may give another grant. */
  hasFiles: boolean
  /** For each withheld variable that an envFile sets: "NAME (file)". */
  withheldFromFiles: string[]
  warnings: string[]
  /** The variables that its envFiles and its environment set. */
  namesInFiles: string[]
  /** The declared secrets that `secretSources` have yet to print. They are not `missing`. */
  toFetch: string[]
}

export interface Grants {
  /** By action id, from the envFiles as they were when the call was admitted. */
  grants: ReadonlyMap<string, ActionGrant>
  /** The caller's variables, secrets included, before any envFile. */
  shell: Environment
  /** The name of the environment that the call has chosen, for which `grants` hold. */
  environment?: string
  /** The names that any action of the repository declares secret. */
  secretNames: readonly string[]
  /** The values of those, and of all that looks secret. */
  masked: readonly string[]
  /** One for the whole call, since one action's secret can reach another as an input. */
  redactor: Redactor
}

interface Granted extends Omit<Grants, 'redactor'> {
  root: string
  config: Config
  graph: Graph
  action: Action
  inputs: InputValues
}

interface Placed {
  action: Action
  environment?: string
  grant: Grant
}

export async function grantAll(
  root: string,
  { config, actions }: Catalog,
  declared = declaredSecrets(root, declaredIn({ config, actions })),
  environment?: string,
): Promise<Grants> {
  const secretNames = [...new Set([...declared.names, ...declaredIn({ config, actions }).names])]
  const shell = { ...process.env, INIT_CWD: typedFolder(process.env, process.cwd()) }
  const grants = new Map<string, ActionGrant>()
  // Most actions declare nothing, and can share a grant.
  const alike = new Map<string, ActionGrant>()
  for (const action of actions) {
    const key = JSON.stringify([action.envFile, action.secrets])
    const granted =
      alike.get(key) ?? (await grantFor(root, config, action, { shell, environment, secretNames }))
    alike.set(key, granted)
    grants.set(action.id, granted)
  }
  const everywhere = await secretValues(root, declared, shell)
  const masked = [...new Set([...alike.values()].flatMap((each) => each.masked).concat(everywhere))]
  const redactor = new Redactor(masked, config.redact)
  return { grants, shell, environment, secretNames, masked, redactor }
}

/** What an action gets of the variables, with its envFiles as they are now. */
export async function grantFor(
  root: string,
  config: Config,
  action: Action,
  { secretNames, ...layers }: Layers & Pick<Grants, 'secretNames'>,
): Promise<ActionGrant> {
  const { environment } = layers
  const { all, plain, withheld, origins, warnings } = await variablesOf(
    root,
    config,
    action,
    layers,
  )
  const others = Object.fromEntries(
    Object.entries(all).filter(([name]) => !Object.hasOwn(plain, name)),
  )
  const granted = grant(others, action.secrets, config)
  const envFiles = envFilesOf(config, action, environment)
  const hasFiles = envFiles.length > 0
  const inFiles = hasFiles
    ? await secretValues(root, { names: [...secretNames], envFiles }, others)
    : []
  const own = environmentNamed(config, environment).secretSources ?? {}
  const toFetch = Object.keys({ ...config.secretSources, ...own }).filter(
    (name) => isNamed(name, action.secrets) && !all[name] && layers.fetched?.[name] === undefined,
  )
  return {
    ...granted,
    env: { ...granted.env, ...plain },
    webhooks: { ...granted.webhooks, ...grant(plain, [], config).webhooks },
    masked: [...granted.masked, ...inFiles],
    missing: granted.missing.filter((name) => !toFetch.includes(name)),
    toFetch,
    hasFiles,
    withheldFromFiles: granted.withheld
      .filter((name) => origins.has(name))
      .map((name) => `${name} (${origins.get(name)})`)
      .concat(withheld),
    warnings,
    namesInFiles: [...origins.keys(), ...Object.keys(plain)],
  }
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
export async function requireSecretsUpFront(call: Granted, isFirstCall: boolean): Promise<void> {
  const { config, graph, action: called, inputs } = call
  const first = isFirstCall ? startingFirst(graph, called.id) : []
  const all: Placed[] = []
  for (const run of foreseeRuns(graph, called.id, inputs)) {
    // A condition may be there to keep a run out of this very environment.
    if (run.environment !== undefined && !run.isCertain) continue
    const grant = await grantIn(call, run.action, run.environment)
    if (!grant.hasFiles || first.includes(run.action.id)) all.push({ ...run, grant })
  }
  requireSecrets(config, all)
}

/** As the files were when the call was admitted, unless the run is in another environment. */
export async function grantIn(
  call: Omit<Granted, 'graph' | 'action' | 'inputs'>,
  action: Action,
  environment: string | undefined,
): Promise<ActionGrant> {
  const { root, config, grants, shell, secretNames } = call
  if (environment === call.environment) return grants.get(scriptIdOf(action.id))!
  return grantFor(root, config, action, { shell, secretNames, environment })
}

export function requireSecrets(config: Config, granted: readonly Placed[]): void {
  const lines = granted.flatMap(({ action, environment, grant: { missing } }) => {
    const places = placesForSecrets(config, action, environment)
    const where = environment === undefined ? '' : ` in ${environment}`
    return missing.length > 0
      ? `${action.id} needs ${missing.join(', ')}${where}. A person can set that in ${places}.`
      : []
  })
  if (lines.length > 0) throw new Failure('MISSING_SECRET', [...new Set(lines)].join('\n'))
}

/** The ids of the actions that start before any other has ended. */
function startingFirst(graph: Graph, id: string): string[] {
  const { needs: [need] = [], steps = {} } = graph.get(id)
  if (need) return startingFirst(graph, need)
  const unblocked = Object.values(steps).filter(({ needs }) => needs.length === 0)
  return [id, ...unblocked.flatMap(({ uses }) => startingFirst(graph, uses))]
}

export function placesForSecrets(config: Config, action?: Action, environment?: string): string {
  const files = envFilesOf(config, action, environment)
  if (environment === undefined) return ['the environment', ...files].join(' or ')
  return ['the shell', ...files, `the "secretSources" of ${environment}`].join(' or ')
}
