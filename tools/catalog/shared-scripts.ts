// The scripts that `extends` in the config brings in.
import { dirname, isAbsolute, join, relative } from 'node:path'
import { isFolder } from '../base/files.js'
import { readManifest } from '../base/manifest.js'
import { quote } from '../base/text.js'
import type { Config } from '../define/config.js'
import { LIMITS } from '../define/limits.js'
import { findScripts, tooManyScripts, type ScriptFile } from './find-scripts.js'
import { CONFIG_FILE, OPS_FOLDER } from './paths.js'
import type { Problem } from './problem.js'

export interface Shared {
  /** Those that nothing overrides. None if there is a problem: a lost folder may override any. */
  files: ScriptFile[]
  /** Relative to the root. */
  folders: string[]
  problems: Problem[]
}

type Layer = { folder: string; files: ScriptFile[] } | { fault: string }

export function findShared(root: string, config: Config, own: readonly ScriptFile[]): Shared {
  const shared: Shared = { files: [], folders: [], problems: [] }
  const entries = [config.extends ?? []].flat()
  if (entries.length === 0) return shared

  const seen = new Set(own.map(({ source }) => source))
  for (const [index, entry] of entries.entries()) {
    const layer = readLayer(root, entry, seen)
    if ('fault' in layer) {
      const message = `${quote(entry)} ${layer.fault}`
      shared.problems.push({ file: CONFIG_FILE, path: ['extends', index], message })
      continue
    }
    for (const { source } of layer.files) seen.add(source)
    if (seen.size > LIMITS.scripts) throw tooManyScripts('With "extends", the catalog')
    shared.folders.push(layer.folder)
    shared.files = [...notOverridden(shared.files, layer.files), ...layer.files]
  }
  return { ...shared, files: shared.problems.length > 0 ? [] : notOverridden(shared.files, own) }
}

function notOverridden(files: ScriptFile[], later: readonly ScriptFile[]): ScriptFile[] {
  const ids = new Set(later.map(({ id }) => id))
  return files.filter(({ id }) => !ids.has(id))
}

function readLayer(root: string, entry: string, seen: ReadonlySet<string>): Layer {
  if (isAbsolute(entry)) {
    return { fault: 'would differ on other machines. Write it relative to the repository root.' }
  }
  const found = isFolder(join(root, entry)) ? { path: join(root, entry) } : findPackage(root, entry)
  if (!found) {
    return {
      fault:
        'is neither a folder, seen from the repository root, nor an installed package. ' +
        'Install it, or correct the name.',
    }
  }
  const inner = join(found.path, OPS_FOLDER)
  const folder = relative(root, isFolder(inner) ? inner : found.path)
  const files = findScripts(root, folder)
  if (files.length === 0) return { fault: `has no .ts script in ${folder}/. Name their folder.` }
  const twice = files.find(({ source }) => seen.has(source))
  if (twice) return { fault: `holds ${twice.source}, which is an action already. Remove it here.` }
  return { folder, files: files.map((file) => ({ ...file, package: found.package })) }
}

/** Where Node would look from a script. Links stay, so that the path is the same for npm and pnpm. */
function findPackage(root: string, entry: string): { path: string; package?: string } | undefined {
  const name = /^(@[^/]+\/)?[^./@][^/]*/.exec(entry)?.[0]
  if (!name) return undefined
  for (let from = join(root, OPS_FOLDER); ; from = dirname(from)) {
    const packages = join(from, 'node_modules')
    if (isFolder(join(packages, entry))) {
      const { version } = readManifest(join(packages, name))
      // A workspace's package needs no version.
      const label = typeof version === 'string' ? `${name}@${version}` : name
      return { path: join(packages, entry), package: label }
    }
    if (from === dirname(from)) return undefined
  }
}
