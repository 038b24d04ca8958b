import { readFileSync } from 'node:fs'
import { join, posix } from 'node:path'
import { parseArgsStringToArgv } from 'string-argv'
import { isFile } from '../../../base/files.js'
import { isRecord, recordOf } from '../../../base/json.js'
import { shellWord } from '../../../generate/shell.js'
import { askGit } from '../../../process/git.js'
import { Skip, textOf, unreadable, type Entry, type Source } from '../entry.js'
import { eachOf } from '../spellings.js'
import { HookEntry, labelOfCommand, literalGlob } from './hook-entry.js'
import { FILE, FILES, Returned } from './lint-staged-module.js'

export const LINT_STAGED_FILE =
  /(^|\/)(\.lintstagedrc(\.(json|ya?ml|[cm]?[jt]s))?|lint-staged\.config\.[cm]?[jt]s|package\.(json|ya?ml))$/
const MANIFEST_NAME = /^package\.(json|ya?ml)$/
const PATHSPECS = ['.lintstagedrc*', 'lint-staged.config.*', 'package.json', 'package.y*ml']
const IN_BASH = new Map([
  [FILES, '"$@"'],
  [FILE, '"$file"'],
])
const EACH_FILE = 'for file; do '

/** lint-staged reads a config in any folder of the repository. Gives paths from `root`. */
export function lintStagedConfigs(root: string): string[] {
  const pathspecs = PATHSPECS.map((name) => `:(glob)**/${name}`)
  const listed = askGit(root, ['ls-files', '-zco', '--exclude-standard', '--', ...pathspecs])
  const paths = [...eachOf(LINT_STAGED_FILE)(root), ...(listed?.split('\0') ?? [])]
  return [...new Set(paths)].filter((path) => {
    const [name, file] = [posix.basename(path), join(root, path)]
    if (/(^|\/)node_modules\//.test(path) || !isFile(file)) return false
    // As a key with a map for its value, which a dependency's is not.
    const hasKey = (): boolean =>
      /"lint-staged"\s*:\s*\{|^lint-staged:/m.test(readFileSync(file, 'utf8'))
    return MANIFEST_NAME.test(name) ? hasKey() : LINT_STAGED_FILE.test(name)
  })
}

export function lintStagedEntries(source: Source, root: string): Entry[] | undefined {
  const { path, folder, document } = source
  const isManifest = MANIFEST_NAME.test(posix.basename(path))
  const config = isManifest ? recordOf(document)['lint-staged'] : (document ?? {})
  if (config === undefined) return undefined
  if (!isRecord(config) || 'linters' in config) {
    throw unreadable(path, 'is no map from globs to commands. Write it as { "*.js": "eslint" }.')
  }

  const hook = new HookEntry()
  const exclusions = foldersWithOwnConfig(root, folder).map((each) => `!${literalGlob(each)}/**`)
  for (const [pattern, tasks] of Object.entries(config)) {
    hook.addPart(pattern, () => {
      const globs = [...globsOf(pattern, folder), ...exclusions]
      let needs: string[] = []
      for (const command of [tasks].flat(2).flatMap(commandsOf)) {
        const step = { command, cwd: folder, globs, fix: true, needs }
        needs = [hook.addStep(labelOfCommand(command.replace(EACH_FILE, '')), step)]
      }
      if (needs.length === 0) {
        throw new Skip('It has no command but "git add", which ops does itself.')
      }
    })
  }
  hook.notes.add('Take lint-staged out of your pre-commit hook, then run: ops hooks install')
  const name = folder === '.' ? 'lint-staged' : `${posix.basename(folder)}: lint-staged`
  return hook.toEntries('the config of lint-staged', name, {
    name,
    description: 'Fix and check the staged files. Returns the result of each step.',
    on: { gitHook: 'pre-commit' },
  })
}

/** A file belongs to the nearest config above it alone. */
function foldersWithOwnConfig(root: string, folder: string): string[] {
  const folders = lintStagedConfigs(join(root, folder)).map((path) => posix.dirname(path))
  return [...new Set(folders)]
    .filter((each) => each !== '.')
    .map((each) => posix.join(folder, each))
}

function globsOf(pattern: string, folder: string): string[] {
  const isNegated = /^!(?!\()/.test(pattern)
  const glob = isNegated ? pattern.slice(1) : pattern
  const below = (each: string): string => posix.join(literalGlob(folder), each)
  // Without a slash it is matched against the file's name, at any depth.
  const whole = below(glob.includes('/') ? glob : `**/${glob}`)
  if (whole.startsWith('../')) {
    throw new Skip('Its glob leaves the repository. Write the step by hand.')
  }
  // In `staged`, a first ! excludes, also where it opens a group.
  return isNegated ? [below('**'), `!${whole}`] : [whole.replace(/^!\([^/]*\)/, '@($&)')]
}

/** lint-staged splits a command into words itself, and no shell reads them. */
function commandsOf(task: unknown): string[] {
  const line = task instanceof Returned ? task.line : textOf(task)
  if (line === undefined) {
    throw new Skip(
      'Its command is computed by code, which an import never runs. Add a step with "run".',
    )
  }
  if (line.trim() === 'git add') return []
  const words = [...parseArgsStringToArgv(line), ...(task instanceof Returned ? [] : [FILES])]
  if (words.some((word) => !IN_BASH.has(word) && word.includes(FILES))) {
    throw new Skip('Its command has the files inside a word. Add a step with "run".')
  }
  const command = words.map((word) => IN_BASH.get(word) ?? shellWord(word)).join(' ')
  return [words.includes(FILE) ? `${EACH_FILE}${command}; done` : command]
}
