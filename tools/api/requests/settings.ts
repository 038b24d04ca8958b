// The parts of the config, and the dotenv files, that a request's run will use.
import { relative, resolve } from 'node:path'
import { isFile, textIfThere } from '../../base/files.js'
import { withoutUndefined } from '../../base/json.js'
import { isInside } from '../../base/resolve-path.js'
import { environmentNamed } from '../../catalog/environments.js'
import { Graph } from '../../catalog/graph.js'
import type { Config } from '../../define/config.js'
import type { InputValues } from '../../define/inputs.js'
import { readDotenv } from '../../policy/dotenv-entries.js'
import { expand } from '../../policy/expand.js'
import { possibleEnvironments } from '../../policy/foreseen-runs.js'
import type { ReachedCode } from '../../policy/reached-code.js'
import { envFilesOf } from '../../policy/variables.js'

export function settingsOf(code: ReachedCode, inputs: InputValues): Config {
  const { config, actions } = code
  const { path, envFile, passEnv, secretSources } = config
  const names = possibleEnvironments(new Graph(actions), actions[0]!.id, inputs)
  const environments = Object.fromEntries(
    names.map((name) => [name, environmentNamed(config, name)]),
  )
  return withoutUndefined({ path, envFile, passEnv, secretSources, environments })
}

/** The text of each dotenv file of the checkout that the run reads, by its path from the root. */
export function dotenvFilesOf(
  root: string,
  code: ReachedCode,
  inputs: InputValues,
): Map<string, string> {
  const { config, actions } = code
  const environments = [undefined, ...Object.keys(settingsOf(code, inputs).environments ?? {})]
  const paths = actions
    .flatMap((action) => environments.flatMap((name) => envFilesOf(config, action, name)))
    .map((file) => resolve(root, expand(file, root, process.env)))
    .filter((path) => isInside(root, path) && isFile(path))
  return new Map(paths.map((path) => [relative(root, path), textIfThere(path) ?? '']))
}

/** A value may be a secret, but a name such as BASH_ENV or VAULT_ADDR tells enough. */
export function namesSetIn(dotenv: string): string[] {
  return [...new Set(readDotenv(dotenv).entries.map(({ name }) => name))]
}
