import { readdirSync, realpathSync } from 'node:fs'
import { join } from 'node:path'
import { statOf } from '../base/files.js'
import { compareText } from '../base/text.js'
import { Failure } from '../define/failure.js'
import { LIMITS } from '../define/limits.js'
import { idFromPath } from './names.js'
import { OPS_FOLDER } from './paths.js'

export interface ScriptFile {
  id: string
  /** Relative to the root. */
  source: string
  /** The installed package that holds it, with its version. */
  package?: string
}

const SCRIPT = /(?<!\.test|\.d)\.m?ts$/
const NOT_ACTIONS = new Set(['ops.config.ts', 'generated'])

/** The scripts in a folder, sorted by id. Reads no file. */
export function findScripts(root: string, top = OPS_FOLDER): ScriptFile[] {
  const found: ScriptFile[] = []

  const visit = (folder: string, prefix: string, ancestors: string[]): void => {
    const real = realpathSync.native(folder)
    if (ancestors.includes(real)) return
    for (const entry of readdirSync(folder, { withFileTypes: true })) {
      const path = prefix + entry.name
      if (/^[_.]|^node_modules$/.test(entry.name) || NOT_ACTIONS.has(path)) continue
      const target = entry.isSymbolicLink() ? statOf(join(folder, entry.name)) : entry
      if (target?.isDirectory()) visit(join(folder, entry.name), `${path}/`, [...ancestors, real])
      else if (SCRIPT.test(path)) found.push({ id: idFromPath(path), source: `${top}/${path}` })
      if (found.length > LIMITS.scripts) throw tooManyScripts(`${top}/`)
    }
  }
  visit(join(root, top), '', [])
  return found.sort(byId)
}

export function byId(a: ScriptFile, b: ScriptFile): number {
  return compareText(a.id, b.id) || compareText(a.source, b.source)
}

export function tooManyScripts(holder: string): Failure {
  return new Failure(
    'LIMIT_EXCEEDED',
    `${holder} holds more than 10,000 scripts, the limit. ` +
      'Start the names of helper files and folders with _, or remove some.',
  )
}
