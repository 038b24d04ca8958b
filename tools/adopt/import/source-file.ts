import { readFileSync, realpathSync, statSync } from 'node:fs'
import { basename, dirname, join, relative } from 'node:path'
import { codeOf, messageOf } from '../../base/errors.js'
import { statOf } from '../../base/files.js'
import { isInside } from '../../base/resolve-path.js'
import { Failure } from '../../define/failure.js'
import { LIMITS } from '../../define/limits.js'
import { CannotEdit } from '../edit-file.js'
import { unreadable, type Source } from './entry.js'

/** Links are followed. `file` is absolute. */
export function isInRepository(root: string, file: string): boolean {
  return isInside(root, statOf(file) ? realpathSync.native(file) : file)
}

/** `file` is absolute. `parse` gets the text without a BOM, and may throw CannotEdit. */
export function readSource<Document>(
  root: string,
  file: string,
  parse: (text: string, path: string) => Document,
  mayBeFolder = false,
): Source<Document> {
  let path = file
  try {
    const folder = realpathSync.native(dirname(file))
    const isOurs = isInside(root, folder)
    path = isOurs ? relative(root, join(folder, basename(file))) : basename(file)
    const stats = statSync(file)
    const about = { path, folder: dirname(path), isOutside: !isOurs }
    if (mayBeFolder && stats.isDirectory()) return { ...about, document: parse('', path) }
    if (!stats.isFile()) throw unreadable(path || '.', 'is not a file. Name the file to import.')
    if (stats.size > LIMITS.importBytes) {
      const message = `${path} is over 5 MB, the limit for an import. Split it into smaller files.`
      throw new Failure('LIMIT_EXCEEDED', message)
    }
    const text = new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(file))
    return { ...about, document: parse(text, path) }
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
