// The variables of one action, from the shell, the dotenv files, its environment and what is fetched.
import type { Action } from '../catalog/action.js'
import { environmentNamed } from '../catalog/environments.js'
import { isNamed } from '../catalog/secret-names.js'
import type { Config } from '../define/config.js'
import type { Environment } from '../process/tree.js'
import type { EnvFile } from './env-files.js'
import { expand } from './expand.js'
import { grant } from './secrets.js'

export interface Layers {
  shell: Environment
  /** The name of the run's environment. */
  environment?: string
  /** What `secretSources` have printed. */
  fetched?: Record<string, string>
}

export interface Variables {
  /** Secrets included, whether the action may have them or not. */
  all: Environment
  /** Those of the environment's `env` that hold no secret, whatever their names look like. */
  plain: Record<string, string>
  /** Those of the environment's `env` that are left out, with the secret that each refers to. */
  withheld: string[]
  /** By name: the last file that sets it. */
  origins: Map<string, string>
  warnings: string[]
}

type Declaring = Pick<Action, 'envFile' | 'secrets'>

/** In the order in which they override each other. */
export function envFilesOf(config: Config, action?: Declaring, environment?: string): string[] {
  const { envFile = [] } = environmentNamed(config, environment)
  return [config.envFile ?? [], action?.envFile ?? [], envFile].flat()
}

export async function variablesOf(
  root: string,
  config: Config,
  action: Declaring,
  { shell, environment, fetched = {} }: Layers,
): Promise<Variables> {
  const { env = {}, envFile = [], secretSources = {} } = environmentNamed(config, environment)
  const isWithheld = (name: string, value: string): boolean =>
    !Object.hasOwn(grant({ [name]: value }, action.secrets, config).env, name)
  // A value from elsewhere is that of another environment, also for an action that fetches none.
  const withFetched = (variables: Environment): Environment => ({
    ...Object.fromEntries(
      Object.entries(variables).filter(([name]) => !Object.hasOwn(secretSources, name)),
    ),
    ...fetched,
  })
  const isFetchable = (name: string): boolean =>
    [secretSources, config.secretSources ?? {}].some((sources) => Object.hasOwn(sources, name))

  const expandEnv = (from: Environment): Pick<Variables, 'all' | 'plain' | 'withheld'> => {
    const result = { all: { ...from }, plain: {} as Variables['plain'], withheld: [] as string[] }
    for (const [name, written] of Object.entries(env)) {
      const isDeclared = isNamed(name, action.secrets)
      const lacking = referencesIn(written).filter((each) =>
        from[each]
          ? !isDeclared && isWithheld(each, from[each])
          : isFetchable(each) && !isNamed(each, action.secrets),
      )
      if (lacking.length > 0) {
        delete result.all[name]
        result.withheld.push(`${name} (${environment}, from ${lacking.join(', ')})`)
        continue
      }
      result.all[name] = expand(written, root, from)
      if (!isDeclared) result.plain[name] = result.all[name]
    }
    return result
  }

  const before = withFetched(shell)
  const overrides = (name: string): boolean =>
    !Object.hasOwn(env, name) && !Object.hasOwn(fetched, name)
  const files: EnvFile[] = [
    ...envFilesOf(config, action).map((path) => ({ path })),
    ...[envFile].flat().map((path) => ({ path, overrides })),
  ]
  const early = expandEnv(before)
  if (files.length === 0) {
    return { ...early, all: withFetched(early.all), origins: new Map(), warnings: [] }
  }

  // The files may refer to the environment's `env`, and that to the files.
  const { withEnvFiles } = await import('./env-files.js')
  const isHeldBack = (name: string, value: string): boolean =>
    !Object.hasOwn(early.plain, name) && isWithheld(name, value)
  const read = withEnvFiles(root, files, withFetched(early.all), isHeldBack)
  const unset = Object.fromEntries(Object.keys(env).map((name) => [name, before[name]]))
  const late = expandEnv(withFetched({ ...read.env, ...unset }))
  return { ...late, all: withFetched(late.all), origins: read.origins, warnings: read.warnings }
}

function referencesIn(text: string): string[] {
  return [...text.matchAll(/\$\{env:([^}]+)\}/g)].map(([, name]) => name!)
}
