import { readFileSync, realpathSync, statSync } from 'node:fs'
import { basename, dirname, join, relative } from 'node:path'
import { codeOf, messageOf } from '../../base/errors.js'
import { isRecord } from '../../base/json.js'
import { isInside } from '../../base/resolve-path.js'
import { Failure } from '../../define/failure.js'
import { LIMITS } from '../../define/limits.js'
import { CannotEdit } from '../edit-file.js'
import { unreadable, type Entry, type Source } from './entry.js'
import { formatsFor, type ImportFormat } from './formats.js'

export interface SourceEntries {
  path: string
  entries: Entry[]
}

/** `file` is absolute. Gives undefined for a file that has none of the formats. */
export function readEntries(root: string, file: string): SourceEntries | undefined {
  // Formats that share a syntax share one reading of the file.
  const sources = new Map<ImportFormat['parse'], Source>()
  for (const format of formatsFor(basename(file))) {
    const source = sources.get(format.parse) ?? readSource(root, file, format.parse)
    sources.set(format.parse, source)
    const entries = format.entries(source, root)
    if (entries) return { path: source.path, entries }
  }
  const empty = [...sources.values()].find(({ document }) => isEmptyManifest(document))
  return empty && { path: empty.path, entries: [] }
}

/** A package.json without scripts, or a tasks.json without tasks, is no mistake. */
function isEmptyManifest(document: unknown): boolean {
  return isRecord(document) && (document.version !== undefined || document.name !== undefined)
}

function readSource(root: string, file: string, parse: ImportFormat['parse']): Source {
  let path = file
  try {
    const folder = realpathSync(dirname(file))
    const isOurs = isInside(root, folder)
    path = isOurs ? relative(root, join(folder, basename(file))) : basename(file)
    const stats = statSync(file)
    if (!stats.isFile()) throw unreadable(path || '.', 'is not a file. Name a JSON file.')
    if (stats.size > LIMITS.importBytes) {
      const message = `${path} is over 5 MB, the limit for an import. Split it into smaller files.`
      throw new Failure('LIMIT_EXCEEDED', message)
    }
    const text = new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(file))
    return { path, folder: dirname(path), isOutside: !isOurs, document: parse(text) }
  } catch (error) {
    throw error instanceof Failure ? error : unreadable(path, whyUnreadable(error))
  }
}

function whyUnreadable(error: unknown): string {
  if (error instanceof CannotEdit) return error.message
  if (error instanceof RangeError) return 'is nested too deeply to be read.'
  if (codeOf(error) === 'ENOENT') return 'does not exist. Check the path.'
  if (codeOf(error) === 'ERR_ENCODING_INVALID_ENCODED_DATA') return 'is not UTF-8. Save it as that.'
  return `cannot be read (${messageOf(error)}).`
}
