import { existsSync, realpathSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { globSync } from 'tinyglobby'
import { isFolder } from '../../base/files.js'
import { OPS_FOLDER } from '../../catalog/paths.js'
import { Failure } from '../../define/failure.js'
import { foldersUpFrom } from '../init/place.js'
import { unreadable } from './entry.js'
import { FORMATS } from './formats.js'
import { readEntries, type SourceEntries } from './read-source.js'

/** What would be imported from a folder, as paths from it. */
export function usualFilesIn(folder: string): string[] {
  return [...new Set(FORMATS.flatMap(({ find }) => find?.(folder) ?? []))]
}

/** Where `.ops/` is or belongs: the top of the git repository, or else of the nearest project. */
export function findImportRoot(start: string): string {
  const folders = foldersUpFrom(realpathSync.native(start))
  return (
    folders.find((folder) => [OPS_FOLDER, '.git'].some((name) => existsSync(join(folder, name)))) ??
    folders.find((folder) => usualFilesIn(folder).length > 0) ??
    realpathSync.native(start)
  )
}

/** Reads the `named` files, which are absolute. Without any, reads the usual files that the root has. */
export function findSources(root: string, named: string[] = []): SourceEntries[] {
  const titles = anyOf(FORMATS.map(({ title }) => title))
  if (named.length > 0) {
    return [...new Set(named.flatMap(filesMeantBy))].map((file) => {
      const source = readEntries(root, file)
      if (source) return source
      const keys = FORMATS.flatMap(({ knownBy }) => (knownBy.key ? `"${knownBy.key}"` : []))
      const fault = file.endsWith('.json')
        ? `has no ${anyOf(keys)}`
        : 'is of no kind that ops reads'
      throw unreadable(file, `${fault}. Name ${titles}.`)
    })
  }
  const files = usualFilesIn(root).map((name) => join(root, name))
  if (files.length > 0) return files.flatMap((each) => readEntries(root, each) ?? [])
  const kinds = anyOf(FORMATS.filter(({ find }) => find).map(({ title }) => title))
  throw new Failure('INVALID_INPUT', `${root} does not have ${kinds}. Name the file to import.`)
}

/** A folder means its usual files, or else its shell scripts. A glob may come quoted. */
function filesMeantBy(path: string): string[] {
  const folder = isFolder(path) ? path : existsSync(path) ? undefined : dirname(path)
  if (folder === undefined || !isFolder(folder)) return [path]
  const usual = folder === path ? usualFilesIn(folder) : []
  const glob = folder === path ? '*.sh' : basename(path)
  const found =
    usual.length > 0 ? usual : globSync(glob, { cwd: folder, expandDirectories: false }).sort()
  return found.length > 0 ? found.map((each) => join(folder, each)) : [path]
}

function anyOf(words: string[]): string {
  return `${words.slice(0, -1).join(', ')} or ${words.at(-1)}`
}
