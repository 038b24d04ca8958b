import { existsSync, realpathSync } from 'node:fs'
import { join } from 'node:path'
import { OPS_FOLDER } from '../../catalog/paths.js'
import { Failure } from '../../define/failure.js'
import { foldersUpFrom } from '../init/place.js'
import { unreadable } from './entry.js'
import { FORMATS } from './formats.js'
import { readEntries, type SourceEntries } from './read-source.js'

/** What would be imported from a folder, as paths from it. */
export function usualFilesIn(folder: string): string[] {
  return [...new Set(FORMATS.flatMap(({ find }) => find(folder)))]
}

/** Where `.ops/` is or belongs: the top of the git repository, or else of the nearest project. */
export function findImportRoot(start: string): string {
  const folders = foldersUpFrom(realpathSync(start))
  return (
    folders.find((folder) => [OPS_FOLDER, '.git'].some((name) => existsSync(join(folder, name)))) ??
    folders.find((folder) => usualFilesIn(folder).length > 0) ??
    realpathSync(start)
  )
}

/** Reads `file`, which is absolute. Without one, reads each of the usual files that the root has. */
export function findSources(root: string, file?: string): SourceEntries[] {
  const titles = anyOf(FORMATS.map(({ title }) => title))
  if (file !== undefined) {
    const source = readEntries(root, file)
    if (source) return [source]
    const keys = FORMATS.flatMap(({ knownBy }) => (knownBy.key ? `"${knownBy.key}"` : []))
    throw unreadable(file, `has no ${anyOf(keys)}. Name ${titles}.`)
  }
  const files = usualFilesIn(root).map((name) => join(root, name))
  if (files.length > 0) return files.flatMap((each) => readEntries(root, each) ?? [])
  throw new Failure('INVALID_INPUT', `${root} does not have ${titles}. Name the file to import.`)
}

function anyOf(words: string[]): string {
  return `${words.slice(0, -1).join(', ')} or ${words.at(-1)}`
}
