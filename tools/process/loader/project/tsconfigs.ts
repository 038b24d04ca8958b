import { realpathSync } from 'node:fs'
import { isBuiltin } from 'node:module'
import { dirname, join } from 'node:path'
import {
  createFilesMatcher,
  createPathsMatcher,
  parseTsconfig,
  type FileMatcher,
  type PathsMatcher,
  type TsConfigJsonResolved,
} from 'get-tsconfig'
import { isFile, upwardFrom } from '../../../base/files.js'
import { isLent } from '../project-code.js'

interface Tsconfig {
  /** Itself and all that it extends, with links followed. */
  files: string[]
  aliases?: PathsMatcher | null
  includes?: FileMatcher
}

/** The tsconfig.json files above a module, the nearest first. Each is read once. */
export class Tsconfigs {
  private readonly byPath = new Map<string, Tsconfig>()

  /** Where `paths` and `baseUrl` send a specifier, in the order to try. */
  aliasesOf(specifier: string, importer: string): string[] {
    const isPathOrUrl = /^(\.\.?(\/|$)|\/|(file|data|https?):)/.test(specifier)
    if (isPathOrUrl || isBuiltin(specifier) || isLent(specifier)) return []
    return this.above(importer).flatMap(({ aliases }) => aliases?.(specifier) ?? [])
  }

  /** As under tsx, options count only for a file that the tsconfig includes. */
  configOf(file: string): TsConfigJsonResolved | undefined {
    return this.above(file)
      .map(({ includes }) => includes?.(file))
      .find(Boolean)
  }

  /** The files on which the two answers above depend. */
  filesFor(file: string): string[] {
    return this.above(file).flatMap(({ files }) => files)
  }

  private above(file: string): Tsconfig[] {
    return pathsAbove(file, 'tsconfig.json').map((path) => {
      if (!this.byPath.has(path)) this.byPath.set(path, read(path))
      return this.byPath.get(path)!
    })
  }
}

/** Each place above a module where a file of this name could be. */
export function pathsAbove(file: string, name: string): string[] {
  return upwardFrom(dirname(file)).map((folder) => join(folder, name))
}

function read(path: string): Tsconfig {
  if (!isFile(path)) return { files: [] }
  const cache = new Map<string, string>()
  // get-tsconfig names the files that it has read only in the keys of its cache.
  const filesRead = (): string[] =>
    [path, ...[...cache.keys()].flatMap((key) => /^readFileSync:(.*):utf8$/.exec(key)?.[1] ?? [])]
      .filter(isFile)
      .map((file) => realpathSync.native(file))
  try {
    const tsconfig = { path, config: parseTsconfig(path, cache) }
    const includes = createFilesMatcher(tsconfig, true)
    return { files: filesRead(), aliases: createPathsMatcher(tsconfig), includes }
  } catch {
    return { files: filesRead() } // tsx, too, goes on without a tsconfig that it cannot read.
  }
}
