// The kinds of file that `ops import` reads.
import { isRecord, recordOf } from '../../base/json.js'
import { TASKS_FILE } from '../vscode/task.js'
import { unreadable, type Entry, type Source } from './entry.js'
import { LEFTHOOK_FILES, lefthookEntries } from './hooks/lefthook.js'
import { LINT_STAGED_FILE, lintStagedConfigs, lintStagedEntries } from './hooks/lint-staged.js'
import { preCommitEntries } from './hooks/pre-commit.js'
import { readHookConfig } from './hooks/read-config.js'
import { actionEntries } from './listed-actions.js'
import { packageEntries } from './package-scripts.js'
import { findJustfile, justEntries } from './runners/justfile.js'
import { readMakefile } from './runners/make/lines.js'
import { findMakefile, makeEntries } from './runners/makefile.js'
import { findMise, MISE_PATH, miseEntries } from './runners/mise.js'
import { findTaskfile, readTaskfile } from './runners/taskfile-includes.js'
import { taskfileEntries } from './runners/taskfile.js'
import { shellScriptEntries } from './shell-script.js'
import { eachOf, firstOf, type Finder } from './spellings.js'
import { readJson, readText, readToml } from './syntaxes.js'
import { taskEntries } from './tasks/entries.js'
import { findManifests } from './workspace.js'

export interface ImportFormat {
  /** For a message: `a package.json`. */
  title: string
  /** What is imported when the person names no file. */
  find?: Finder
  /**
   * A file has each format whose `path` matches the end of its own, as in `/\/Makefile$/`.
   * Failing that, the one whose `start` matches its text. Failing that, it is JSON, and has the
   * first format whose `key` is at its top.
   */
  knownBy: { path?: RegExp; start?: RegExp; key?: string }
  /** The path may also be a folder's, which is parsed as an empty text. */
  mayBeFolder?: boolean
  /** Gives the `document` of a Source. It must run nothing that the file holds. */
  parse: (text: string, path: string) => unknown
  /** Gives undefined for a document that turns out not to have this format. */
  entries: (source: Source, root: string) => Entry[] | undefined
}

/** Files are imported in this order. */
export const FORMATS: readonly ImportFormat[] = [
  {
    title: 'a package.json',
    find: findManifests,
    knownBy: { path: /\/package\.json$/, key: 'scripts' },
    parse: readJson,
    entries(source, root) {
      const { scripts } = recordOf(source.document)
      return isRecord(scripts) ? packageEntries(root, source, scripts) : undefined
    },
  },
  {
    title: 'a Makefile',
    find: findMakefile,
    knownBy: { path: /\/(GNUm|M|m)akefile(\.[\w-]+)?$|\.(mk|make|Makefile)$/ },
    parse: readMakefile,
    entries: makeEntries,
  },
  {
    title: 'a justfile',
    find: findJustfile,
    knownBy: { path: /[/.]justfile$|\.just$/i },
    parse: readText,
    entries: justEntries,
  },
  {
    title: 'a Taskfile.yml',
    find: findTaskfile,
    knownBy: { path: /taskfile[^/]*\.ya?ml$/i },
    parse: readTaskfile,
    entries: taskfileEntries,
  },
  {
    title: 'a mise.toml',
    find: findMise,
    knownBy: { path: MISE_PATH },
    mayBeFolder: true,
    parse: readToml,
    entries: miseEntries,
  },
  {
    title: 'a shell script',
    knownBy: { path: /\.(sh|bash)$/, start: /^#!.*\b(ba|da)?sh\b/ },
    parse: readText,
    entries: shellScriptEntries,
  },
  {
    title: 'a tasks.json',
    find: eachOf(TASKS_FILE),
    knownBy: { key: 'tasks' },
    parse: readJson,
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
    parse: readJson,
    entries({ document }) {
      const isBareList =
        Array.isArray(document) && document.some((each) => isRecord(each) && 'command' in each)
      const actions = isBareList ? document : recordOf(document).actions
      return Array.isArray(actions) || isRecord(actions) ? actionEntries(actions) : undefined
    },
  },
  {
    title: "lefthook's config",
    find: firstOf(...LEFTHOOK_FILES),
    knownBy: { path: /\/\.?lefthook(-local)?\.(ya?ml|jsonc?|toml)$/ },
    parse: readHookConfig,
    entries: lefthookEntries,
  },
  {
    title: "lint-staged's config",
    find: lintStagedConfigs,
    knownBy: { path: LINT_STAGED_FILE },
    parse: readHookConfig,
    entries: lintStagedEntries,
  },
  {
    title: "pre-commit's config",
    find: firstOf('.pre-commit-config.yaml', '.pre-commit-config.yml'),
    knownBy: { path: /\/\.pre-commit-config\.ya?ml$/ },
    parse: readHookConfig,
    entries: preCommitEntries,
  },
]
