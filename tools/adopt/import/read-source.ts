import { readFileSync, realpathSync, statSync } from 'node:fs'
import { basename, dirname, join, relative } from 'node:path'
import { codeOf, messageOf } from '../../base/errors.js'
import { isRecord } from '../../base/json.js'
import { isInside } from '../../base/resolve-path.js'
import { Failure } from '../../define/failure.js'
import { LIMITS } from '../../define/limits.js'
import { CannotEdit } from '../edit-file.js'
import { readJsonc } from '../jsonc.js'
import type { Entry, Source } from './entry.js'
import { actionEntries } from './listed-actions.js'
import { packageEntries } from './package-scripts.js'
import { taskEntries } from './tasks/entries.js'

export interface SourceEntries {
  path: string
  entries: Entry[]
}

/** `file` is absolute. Undefined where its content is of none of the three kinds. */
export function readEntries(root: string, file: string): SourceEntries | undefined {
  const source = readSource(root, file)
  const { path, document } = source
  const found = (entries: Entry[]): SourceEntries => ({ path, entries })
  if (Array.isArray(document)) {
    return document.some((each) => isRecord(each) && 'command' in each)
      ? found(actionEntries(document))
      : undefined
  }
  if (!isRecord(document)) return undefined
  const { scripts, tasks, actions, version, name } = document
  if (isRecord(scripts)) return found(packageEntries(root, source, scripts))
  if (Array.isArray(tasks) && version === '0.1.0') {
    throw unreadable(path, 'is of version 0.1.0. Convert it to 2.0.0.')
  }
  if (Array.isArray(tasks)) return found(taskEntries(root, source, document))
  if (Array.isArray(actions) || isRecord(actions)) return found(actionEntries(actions))
  return version !== undefined || name !== undefined ? found([]) : undefined
}

function readSource(root: string, file: string): Source {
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
    return { path, folder: dirname(path), isOutside: !isOurs, document: readJsonc(text) }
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

export function unreadable(path: string, problem: string): Failure {
  return new Failure('INVALID_INPUT', `${path} ${problem} Nothing was imported.`)
}
