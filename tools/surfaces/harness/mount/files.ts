import { readFileSync } from 'node:fs'
import { codeOf } from '../../../base/errors.js'
import { Failure } from '../../../define/failure.js'
import { replaceFile } from '../../../generate/replace-file.js'
import type { RowFile } from './row-list.js'

const BOM = '\uFEFF'

interface TextFile extends RowFile {
  /** The BOM is kept out of `text`, because the YAML parser would count it as indentation. */
  hasBom: boolean
}

/** A missing file reads as an empty one. */
export function readFile(path: string): TextFile {
  try {
    const decoder = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true })
    const text = decoder.decode(readFileSync(path))
    const hasBom = text.startsWith(BOM)
    return { path, text: hasBom ? text.slice(1) : text, hasBom }
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return { path, text: '', hasBom: false }
    if (codeOf(error) !== 'ERR_ENCODING_INVALID_ENCODED_DATA') throw error
    throw new Failure(
      'INVALID_INPUT',
      `${path} was left as it is. Save it as UTF-8, and try again.`,
    )
  }
}

/**
 * Replaces the file atomically, because a running dsh watches its patches and could read half of
 * one.
 */
export function writeFile({ path, hasBom }: TextFile, text: string): void {
  replaceFile(path, { bytes: hasBom ? BOM + text : text, executable: false, irreplaceable: true })
}
