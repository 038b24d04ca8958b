import { realpathSync } from 'node:fs'
import { delimiter, join, resolve } from 'node:path'
import { isFolder } from '../../base/files.js'
import { quote } from '../../base/text.js'
import type { Action } from '../../catalog/action.js'
import { OPS_FOLDER } from '../../catalog/paths.js'
import type { Config } from '../../define/config.js'
import { Failure } from '../../define/failure.js'
import type { Environment } from '../../process/tree.js'

/** Where an action runs, and with which variables. */
export interface Setting {
  cwd: string
  env: Environment
}

export function settingFor(
  root: string,
  config: Config,
  action: Action,
  base: Environment,
): Setting {
  const cwd = existingFolder(resolve(root, expand(action.cwd, root, base)), action)
  const env: Environment = { ...base, PWD: cwd }
  for (const [name, value] of Object.entries(action.env)) env[name] = expand(value, root, base)
  const folders = [
    ...(config.path ?? []).map((folder) => resolve(root, expand(folder, root, base))),
    ...[cwd, root, join(root, OPS_FOLDER)].map((folder) => join(folder, 'node_modules/.bin')),
  ]
  env.PATH = [...new Set(folders), env.PATH].filter(Boolean).join(delimiter)
  return { cwd, env }
}

/** `env` is what the action was granted, so `${env:NAME}` cannot reveal a withheld secret. */
export function expand(text: string, root: string, env: Environment): string {
  return text.replace(/\$\{(?:workspaceFolder|env:([^}]+))\}/g, (_, name?: string) =>
    name === undefined ? root : (env[name] ?? ''),
  )
}

function existingFolder(path: string, action: Action): string {
  if (isFolder(path)) return realpathSync(path)
  throw new Failure(
    'UNAVAILABLE',
    `The cwd of ${action.id}, ${quote(action.cwd)}, is not a folder. Create it, or correct ${action.source}.`,
  )
}
