// All the code that a call reaches, found from the generated catalog without running any of it.
import { readFileSync, realpathSync } from 'node:fs'
import { join, relative, resolve } from 'node:path'
import { isFile } from '../base/files.js'
import { hashFile, hashOf } from '../base/hash.js'
import type { Action } from '../catalog/action.js'
import { commandFilesOf } from '../catalog/command-files.js'
import { readGeneratedCatalog } from '../catalog/generated-catalog.js'
import { Graph } from '../catalog/graph.js'
import { CONFIG_FILE } from '../catalog/paths.js'
import type { SourcePin } from '../catalog/script-store.js'
import { localFilesFor, specifiersIn } from '../catalog/static-imports.js'
import type { Config } from '../define/config.js'
import { Tsconfigs } from '../process/loader/project/tsconfigs.js'
import { isUserFile } from '../process/stack.js'

export interface ReachedCode {
  actionId: string
  config: Config
  /** As generated: the action that is called, then all that it reaches. Empty if it is gone. */
  actions: Action[]
  /** By path from the root, sorted. */
  files: Map<string, Buffer>
  /** Of all the above. */
  hash: string
}

export function readReachedCode(root: string, actionId: string): ReachedCode {
  const { config, actions: all } = readGeneratedCatalog(root)
  const called = all.find(({ id }) => id === actionId)
  const actions = called ? new Graph(all).reach(called) : []
  const found = scriptFilesOf(root, [CONFIG_FILE, ...actions.map(({ source }) => source)])
  for (const path of commandFilesOf(root, actions, config)) {
    const bytes = found.get(path) ?? bytesAt(join(root, path))
    if (bytes) found.set(path, bytes)
  }
  const files = new Map([...found.keys()].sort().map((path) => [path, found.get(path)!]))
  const hashes = [...files].map(([path, bytes]) => [path, hashOf(bytes)])
  return {
    actionId,
    config,
    actions,
    files,
    hash: hashOf(JSON.stringify([config, actions, hashes])),
  }
}

/** Lets a store load these very files, and no other script. */
export function pinOf(root: string, { files }: ReachedCode): SourcePin {
  const hashes = new Map([...files].map(([path, bytes]) => [path, hashOf(bytes)]))
  const byRealPath = new Map([...hashes].map(([path, hash]) => [realPathOf(root, path), hash]))
  return {
    changesIn: (sources) =>
      new Set(
        [...sources, ...scriptFilesOf(root, sources).keys()].filter(
          (path) => hashFile(resolve(root, path)) !== hashes.get(path),
        ),
      ),
    // Without a snapshot, a computed import may have reached a file that no one can foresee.
    covers: ({ sources, snapshot }) =>
      Object.entries(sources.files).every(([path, hash]) =>
        byRealPath.has(path)
          ? byRealPath.get(path) === hash
          : snapshot === null || !isUserFile(path),
      ),
  }
}

/** These scripts and all that they import statically, by path from the root. */
export function scriptFilesOf(root: string, scripts: readonly string[]): Map<string, Buffer> {
  const files = new Map<string, Buffer>()
  const tsconfigs = new Tsconfigs()
  const paths = new Set(scripts.map((source) => resolve(root, source)))
  for (const path of paths) {
    const bytes = bytesAt(path)
    if (!bytes) continue
    files.set(relative(root, path), bytes)
    for (const specifier of specifiersIn(bytes.toString())) {
      for (const imported of localFilesFor(specifier, path, tsconfigs)) paths.add(imported)
    }
  }
  return files
}

/** Reading a FIFO would never end. */
function bytesAt(path: string): Buffer | undefined {
  try {
    return isFile(path) ? readFileSync(path) : undefined
  } catch {
    return undefined
  }
}

function realPathOf(root: string, path: string): string {
  try {
    return realpathSync.native(resolve(root, path))
  } catch {
    return path
  }
}
