import { basename } from 'node:path'
import { isRecord } from '../../base/json.js'
import type { Entry, Source } from './entry.js'
import { FORMATS, type ImportFormat } from './formats.js'
import { readSource } from './source-file.js'

/** A bracket, or a comment before it. */
const JSON_START = /^\s*[{[/]/

export interface SourceEntries {
  path: string
  entries: Entry[]
}

/** `file` is absolute. Gives undefined for a file that has none of the formats. */
export function readEntries(root: string, file: string): SourceEntries | undefined {
  // Formats that share a syntax share one reading of the file.
  const sources = new Map<ImportFormat['parse'], Source>()
  const read = (format: ImportFormat): SourceEntries[] => {
    const source =
      sources.get(format.parse) ?? readSource(root, file, format.parse, format.mayBeFolder)
    sources.set(format.parse, source)
    const entries = format.entries(source, root)
    return entries ? [{ path: source.path, entries }] : []
  }

  const named = FORMATS.filter(({ knownBy }) => knownBy.path?.test(file))
  const text = named.length > 0 ? '' : readSource(root, file, String).document
  const claiming = [...named, ...FORMATS.filter(({ knownBy }) => knownBy.start?.test(text))]
  const claimed = claiming.flatMap(read)
  if (claimed[0]) return { ...claimed[0], entries: claimed.flatMap(({ entries }) => entries) }
  const isJson = basename(file).endsWith('.json') || (!claiming[0] && JSON_START.test(text))
  for (const format of isJson ? FORMATS.filter(({ knownBy }) => knownBy.key) : []) {
    const [found] = read(format)
    if (found) return found
  }
  const empty = [...sources.values()].find(({ document }) => !isJson || isEmptyManifest(document))
  return empty && { path: empty.path, entries: [] }
}

/** A package.json without scripts, or a tasks.json without tasks, is no mistake. */
function isEmptyManifest(document: unknown): boolean {
  return isRecord(document) && (document.version !== undefined || document.name !== undefined)
}
