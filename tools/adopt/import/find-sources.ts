import { existsSync, realpathSync } from 'node:fs'
import { join } from 'node:path'
import { OPS_FOLDER } from '../../catalog/paths.js'
import { Failure } from '../../define/failure.js'
import { foldersUpFrom } from '../init/place.js'
import { unreadable } from './entry.js'
import { FORMATS } from './formats.js'
import { readEntries, type SourceEntries } from './read-source.js'

const USUAL_FILES = FORMATS.flatMap(({ usualFiles }) => usualFiles)

/** Where `.ops/` is or belongs: the top of the git repository, or else of the nearest project. */
export function findImportRoot(start: string): string {
  const folders = foldersUpFrom(realpathSync(start))
  const nearestWith = (names: string[]): string | undefined =>
    folders.find((folder) => names.some((name) => existsSync(join(folder, name))))
  return nearestWith([OPS_FOLDER, '.git']) ?? nearestWith(USUAL_FILES) ?? realpathSync(start)
}

/** Reads `file`, which is absolute. Without one, reads each of the usual files that the root has. */
export function findSources(root: string, file?: string): SourceEntries[] {
  if (file !== undefined) {
    const source = readEntries(root, file)
    if (source) return [source]
    const keys = FORMATS.flatMap(({ knownBy }) => ('key' in knownBy ? `"${knownBy.key}"` : []))
    const titles = FORMATS.map(({ title }) => title)
    throw unreadable(file, `has no ${anyOf(keys)}. Name ${anyOf(titles)}.`)
  }
  const files = USUAL_FILES.map((name) => join(root, name)).filter(existsSync)
  if (files.length > 0) return files.flatMap((each) => readEntries(root, each) ?? [])
  throw new Failure(
    'INVALID_INPUT',
    `${root} has none of ${USUAL_FILES.join(', ')}. Name the file to import.`,
  )
}

function anyOf(words: string[]): string {
  return `${words.slice(0, -1).join(', ')} or ${words.at(-1)}`
}
