import { join, posix } from 'node:path'
import type { Entry, Source } from '../entry.js'
import { firstOf } from '../spellings.js'
import type { Statement } from './make/lines.js'
import { Makefiles, type Target } from './make/targets.js'
import { escapedForPattern } from './parameters.js'
import { requireInside, taskEntries, type Task } from './task.js'

export const findMakefile = firstOf('GNUmakefile', 'makefile', 'Makefile')

const SPECIAL_OR_PATTERN = /^\.[A-Z_]+$|^FORCE$|[%*?(]/
const INSTALLED_FOLDER = /^(node_modules|vendor|venv)$/
const HAS_EXTENSION = /\.\w+$/

export function makeEntries(source: Source, root: string): Entry[] {
  requireInside(source)
  const makefiles = new Makefiles(root, source as Source<Statement[]>)
  const fileName = posix.basename(source.path)
  const isUsual = findMakefile(join(root, source.folder)).includes(fileName)

  const targets = [...makefiles.targets.values()].filter(({ hasRule }) => hasRule).map(taskOf)
  // A variable leads to the secrets that its value names, as a prerequisite does.
  const variables = [...makefiles.values].map(([name, values]): Task => {
    const text = values.join('\n')
    return { name: `$(${name})`, isPrivate: true, text, uses: variablesIn(text) }
  })
  const entries = taskEntries(
    source,
    {
      program: 'make',
      category: 'Make targets',
      files: makefiles.files,
      sharedText: makefiles.directives.join('\n'),
      callOf: ({ name }) => ({ words: ['make', ...(isUsual ? [] : ['-f', fileName]), name] }),
    },
    [...targets, ...variables],
  )
  return [...entries, ...[...makefiles.unread].map(([name, skipped]) => ({ name, skipped }))]
}

function taskOf(target: Target): Task {
  const { name, help, above, heading, prerequisites } = target
  const text = target.recipe.join('\n')
  const submakes = [...text.matchAll(/(?:\$[({]MAKE[)}]|\bmake) ([^\n;&|]*)/g)]
  const isHelper = name.startsWith('_') && !help
  return {
    name,
    isPrivate: SPECIAL_OR_PATTERN.test(name) || isHelper || isFile(target),
    skipped: whyUnclear(target),
    // Many write `## build: Compile it`.
    description: (help ?? above)?.replace(new RegExp(`^${escapedForPattern(name)} *: +`), ''),
    group: heading,
    text,
    uses: [
      ...prerequisites,
      ...variablesIn(text),
      ...submakes.flatMap(([, words = '']) => words.split(/\s+/)),
    ],
  }
}

function variablesIn(text: string): string[] {
  return [...text.matchAll(/\$[({](?:call\s+)?([\w.-]+)/g)].map(([, name]) => `$(${name})`)
}

/** Many Makefiles leave tasks out of .PHONY, so only signs of a file count against a target. */
function isFile({ name, isPhony, isSpelled, help, prerequisites, recipe }: Target): boolean {
  if (isPhony) return false
  const itself = `["']?(\\$@|\\$[({]@[)}]|(\\./)?${escapedForPattern(name)})["']?(?![\\w./-])`
  const writes = new RegExp(
    `(\\s-o\\s*|>\\s*|\\b(touch|mkdir|cp|mv|ar)\\s+([^\\s;&|]+\\s+){0,3})${itself}`,
  )
  if (recipe.some((line) => writes.test(line))) return true
  const files = prerequisites.filter((each) => HAS_EXTENSION.test(each))
  if (INSTALLED_FOLDER.test(name)) return files.length > 0
  if (/[./]/.test(name)) {
    return files.length > 0 || (!help && (HAS_EXTENSION.test(name) || !isSpelled))
  }
  // A program that make's own rule links.
  const isLinked =
    recipe.length === 0 && files.some((each) => each.replace(HAS_EXTENSION, '') === name)
  return isLinked || (!isSpelled && !help)
}

function whyUnclear({ name, isPhony, help }: Target): string | undefined {
  if (name.includes('=')) return 'make reads its name as a variable. Rename it.'
  if (help) return undefined
  if (name.startsWith('.')) {
    return 'Its name marks it as a helper. Describe it with ## to import it.'
  }
  if (!isPhony && name.includes('/')) return 'It may be a file. If not, add it to .PHONY.'
  return undefined
}
