// What is run for a secret that the config has a source for.
import { realpathSync } from 'node:fs'
import { delimiter, isAbsolute, resolve } from 'node:path'
import { environmentNamed } from '../catalog/environments.js'
import type { Config, SecretSources } from '../define/config.js'
import type { Environment } from '../process/tree.js'
import { expand } from './expand.js'
import { variablesOf, type Layers } from './variables.js'

const PACKAGE_PROGRAMS = /(^|\/)(node_modules\/\.bin|node-gyp-bin)\/*$/

export function sourceOf(
  config: Config,
  environment: string | undefined,
  name: string,
): SecretSources[string] {
  const sources = {
    ...config.secretSources,
    ...environmentNamed(config, environment).secretSources,
  }
  return sources[name]!
}

/** A source needs the caller's own credentials, such as VAULT_TOKEN, so nothing is withheld from it. */
export async function variablesForSource(
  root: string,
  config: Config,
  layers: Layers,
): Promise<Environment> {
  const { all } = await variablesOf(root, config, { secrets: ['*'] }, layers)
  return { ...all, PATH: trustedPath(root, config, layers.shell), PWD: root }
}

/**
 * The caller's PATH, without the folders that a dependency or an edit of the repository can fill.
 * npx, and an ops around this one, put those on it.
 */
export function trustedPath(root: string, { path = [] }: Config, shell: Environment): string {
  const own = path.map((folder) => real(resolve(root, expand(folder, root, shell))))
  const isTrusted = (folder: string): boolean =>
    isAbsolute(folder) &&
    ![folder, real(folder)].some((each) => PACKAGE_PROGRAMS.test(each) || own.includes(each))
  // An empty PATH would mean the current folder.
  return (shell.PATH ?? '').split(delimiter).filter(isTrusted).join(delimiter) || '/usr/bin:/bin'
}

function real(path: string): string {
  try {
    return realpathSync.native(path)
  } catch {
    return path
  }
}
