import { realpathSync } from 'node:fs'
import { delimiter, relative, resolve } from 'node:path'
import { isFolder, upwardFrom } from '../../base/files.js'
import { quote } from '../../base/text.js'
import type { Action } from '../../catalog/action.js'
import { scriptIdOf } from '../../catalog/inline-steps.js'
import { matrixText, type Combination } from '../../catalog/matrix.js'
import { matrixVariable } from '../../catalog/names.js'
import { OPS_FOLDER } from '../../catalog/paths.js'
import type { Config } from '../../define/config.js'
import { Failure } from '../../define/failure.js'
import { expand } from '../../policy/expand.js'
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
  const cwd = existingFolder(root, resolve(root, expand(action.cwd, root, base)), action)
  const env: Environment = { ...base, PWD: cwd }
  for (const [name, value] of Object.entries(action.env)) env[name] = expand(value, root, base)
  const folders = [
    ...(config.path ?? []).map((folder) => resolve(root, expand(folder, root, base))),
    ...foldersWithTools(cwd, root).map(
      (folder) => `${folder === '/' ? '' : folder}/node_modules/.bin`,
    ),
  ]
  env.PATH = [...new Set(folders), env.PATH].filter(Boolean).join(delimiter)
  return { cwd, env }
}

/** As for an npm script, the nearest first. The repository's own come before any above it. */
function foldersWithTools(cwd: string, root: string): string[] {
  const fromRoot = upwardFrom(root)
  const belowRoot = upwardFrom(cwd).filter((folder) => !fromRoot.includes(folder))
  return [cwd, ...belowRoot, root, resolve(root, OPS_FOLDER), ...fromRoot]
}

function existingFolder(root: string, path: string, action: Action): string {
  if (isFolder(path)) return realpathSync.native(path)
  // An inline step's cwd has been rewritten for its matrix, so its text would mean nothing.
  const cwd = scriptIdOf(action.id) === action.id ? action.cwd : relative(root, path)
  throw new Failure(
    'UNAVAILABLE',
    `The cwd of ${action.id}, ${quote(cwd)}, is not a folder. Create it, or correct ${action.source}.`,
  )
}

export function matrixVariables(matrix: Combination = {}): Environment {
  return Object.fromEntries(
    Object.entries(matrix).map(([key, value]) => [matrixVariable(key), matrixText(value)]),
  )
}
