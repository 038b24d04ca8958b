import { lstatSync, readlinkSync, realpathSync } from 'node:fs'
import { basename, dirname, isAbsolute, join, relative, resolve } from 'node:path'

const MOST_LINKS = 40
const IGNORES_CASE = process.platform === 'darwin'

export interface ResolvedPath {
  /** With every link followed. */
  target: string
  /** The same, but a last part that is a link stays one: `rm` must not get its target. */
  entry: string
}

/** Resolves `..` and links as the system would, also where the path does not exist yet. */
export function resolvePath(base: string, path: string): ResolvedPath {
  let links = 0
  const walk = (from: string, route: string): ResolvedPath => {
    let target = isAbsolute(route) ? '/' : from
    let entry = target
    for (const part of route.split('/').filter(Boolean)) {
      entry = target = join(target, part)
      const stats = lstatSync(entry, { throwIfNoEntry: false })
      // `$PWD/file` has the folders as they were typed, and macOS takes them in any case of letters.
      if (IGNORES_CASE && stats?.isDirectory()) entry = target = realpathSync.native(entry)
      if (!stats?.isSymbolicLink()) continue
      if (++links > MOST_LINKS) throw new Error('it has a loop of links')
      target = walk(dirname(entry), readlinkSync(entry)).target
    }
    return { target, entry }
  }
  return walk(base, path)
}

/** Equal for all spellings of a path: with `./` or `..`, through a link, or in another letter case. */
export function identityOf(base: string, path: string): string {
  try {
    return identityOfReal(resolvePath(base, path).target)
  } catch {
    return resolve(base, path) // It leads through a file or a loop of links, and so to nothing.
  }
}

function identityOfReal(path: string): string {
  const stats = lstatSync(path, { throwIfNoEntry: false, bigint: true })
  return stats ? `${stats.dev}:${stats.ino}` : `${identityOfReal(dirname(path))}/${basename(path)}`
}

export function isInside(folder: string, path: string): boolean {
  return relative(folder, path).split('/')[0] !== '..'
}
