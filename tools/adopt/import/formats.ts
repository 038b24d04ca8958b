// The kinds of file that `ops import` reads.
import { isRecord, recordOf } from '../../base/json.js'
import { readJsonc } from '../jsonc.js'
import { TASKS_FILE } from '../vscode/task.js'
import { unreadable, type Entry, type Source } from './entry.js'
import { actionEntries } from './listed-actions.js'
import { packageEntries } from './package-scripts.js'
import { eachOf, type Finder } from './spellings.js'
import { taskEntries } from './tasks/entries.js'

export interface ImportFormat {
  /** For a message: `a package.json`. */
  title: string
  /** What is imported when the person names no file. */
  find: Finder
  /**
   * A file has each format whose `path` matches the end of its own, as in `/\/Makefile$/`.
   * Failing that, it is JSON, and has the first format whose `key` is at its top.
   */
  knownBy: { path?: RegExp; key?: string }
  /** Gives the `document` of a Source. It must run nothing that the file holds. */
  parse: (text: string) => unknown
  /** Gives undefined for a document that turns out not to have this format. */
  entries: (source: Source, root: string) => Entry[] | undefined
}

/** Files are imported in this order. */
export const FORMATS: readonly ImportFormat[] = [
  {
    title: 'a package.json',
    find: eachOf('package.json'),
    knownBy: { path: /\/package\.json$/, key: 'scripts' },
    parse: readJsonc,
    entries(source, root) {
      const { scripts } = recordOf(source.document)
      return isRecord(scripts) ? packageEntries(root, source, scripts) : undefined
    },
  },
  {
    title: 'a tasks.json',
    find: eachOf(TASKS_FILE),
    knownBy: { key: 'tasks' },
    parse: readJsonc,
    entries(source, root) {
      const top = recordOf(source.document)
      if (!Array.isArray(top.tasks)) return undefined
      if (top.version !== '0.1.0') return taskEntries(root, source, top)
      throw unreadable(source.path, 'is of version 0.1.0. Convert it to 2.0.0.')
    },
  },
  {
    title: 'an actions.json',
    find: eachOf('actions.json', '.harness-actions.json'),
    knownBy: { key: 'actions' },
    parse: readJsonc,
    entries({ document }) {
      const isBareList =
        Array.isArray(document) && document.some((each) => isRecord(each) && 'command' in each)
      const actions = isBareList ? document : recordOf(document).actions
      return Array.isArray(actions) || isRecord(actions) ? actionEntries(actions) : undefined
    },
  },
]
