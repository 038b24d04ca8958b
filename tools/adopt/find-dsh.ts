import { readFileSync, realpathSync } from 'node:fs'
import { homedir } from 'node:os'
import { dirname, join, resolve } from 'node:path'
import { findProgram } from '../process/find-program.js'

export const TESTED_VERSION = '0.1.0-rc.8'
export const SUPPORTED_VERSIONS = [TESTED_VERSION, '0.1.5-rc.2']
export const DSH_PACKAGE = '@deepseek-ai/dsh'

export interface Dsh {
  folder: string
  version: string
}

/** The home folder of dsh, found as dsh itself finds it. */
export function harnessHome(): string {
  const given = process.env.DSH_HOME
  return resolve((given?.trim() ? given : '~/.dsh').replace(/^~(?=\/|$)/, homedir))
}

/** Where dsh looks for a package that a row names. */
export function packageFolderIn(home: string, name: string): string {
  return join(home, 'profiles/node_modules', name)
}

/** The dsh on PATH, or else the one that last booted from this home, or the repository's own. */
export function findDsh(home: string, root: string): Dsh | undefined {
  return (
    dshHolding(findProgram('dsh', process.env.PATH)) ??
    dshHolding(join(packageFolderIn(home, DSH_PACKAGE), 'package.json')) ??
    dshHolding(join(root, 'node_modules', DSH_PACKAGE, 'package.json'))
  )
}

/** The installation of dsh that a file belongs to. */
export function dshHolding(file: string | undefined): Dsh | undefined {
  if (file === undefined) return undefined
  try {
    const parent = dirname(realpathSync.native(file))
    const folder = file.endsWith('package.json') ? parent : dirname(parent)
    const manifest = readFileSync(join(folder, 'package.json'), 'utf8')
    const { name, version } = JSON.parse(manifest) as { name: string; version: string }
    return name === DSH_PACKAGE ? { folder, version } : undefined
  } catch {
    return undefined
  }
}

export function versionWarning(dsh: Dsh | undefined): string | undefined {
  if (!dsh || SUPPORTED_VERSIONS.includes(dsh.version)) return undefined
  return (
    `dsh ${dsh.version} is untested: the plugin is made for ${SUPPORTED_VERSIONS.join(' and ')}. ` +
    'If it misbehaves, connect ".ops/ops mcp" instead.'
  )
}
