import { join, posix } from 'node:path'
import { isFile } from '../../../base/files.js'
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

type Kind = 'task' | 'file' | 'unclear'

export function makeEntries(source: Source, root: string): Entry[] {
  requireInside(source)
  const makefiles = new Makefiles(root, source as Source<Statement[]>)
  const fileName = posix.basename(source.path)
  const folder = join(root, source.folder)
  const isUsual = findMakefile(folder).includes(fileName)

  const all = [...makefiles.targets.values()]
  const needed = new Set(all.flatMap(({ prerequisites }) => prerequisites))
  const targets = all
    .filter(({ hasRule }) => hasRule)
    .map((target) => taskOf(target, kindOf(target, needed, folder)))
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

function taskOf(target: Target, kind: Kind): Task {
  const { name, help, above, heading, prerequisites } = target
  const text = target.recipe.join('\n').replace(/\$[({]MAKE[)}]/g, 'make')
  const isHelper = name.startsWith('_') && !help
  return {
    name,
    isPrivate: SPECIAL_OR_PATTERN.test(name) || isHelper || kind === 'file',
    skipped: whyUnclear(target, kind),
    // Many write `## build: Compile it`.
    description: (help ?? above)?.replace(new RegExp(`^${escapedForPattern(name)} *: +`), ''),
    group: heading,
    text,
    uses: [...prerequisites, ...variablesIn(text)],
  }
}

function variablesIn(text: string): string[] {
  return [...text.matchAll(/\$[({](?:call\s+)?([\w.-]+)/g)].map(([, name]) => `$(${name})`)
}

/** Many Makefiles leave tasks out of .PHONY, so only signs of a file count against a target. */
function kindOf(target: Target, needed: Set<string>, folder: string): Kind {
  const { name, isPhony, isSpelled, help, prerequisites, recipe } = target
  if (isPhony) return 'task'
  const isPath = /[./]/.test(name)
  if (writesItself(target)) return help && isSpelled && !isPath ? 'unclear' : 'file'
  const files = prerequisites.filter((each) => HAS_EXTENSION.test(each))
  if ((isPath || INSTALLED_FOLDER.test(name)) && files.length > 0) return 'file'
  if (help) return 'task'
  // A program that make's own rule links.
  const isLinked =
    recipe.length === 0 && files.some((each) => each.replace(HAS_EXTENSION, '') === name)
  if (isLinked || !isSpelled) return 'file'
  if (!isPath) return 'task'

  // `test.unit` and `docker/push` are spelled like `go.sum` and `bin/app`.
  const isWritten = recipe.some((line) => line.includes(name) || /\$\(?@/.test(line))
  if (isWritten || /^(\/|\..*\/)/.test(name) || isFile(join(folder, name))) return 'file'
  const parent = /^.*\//.exec(name)?.[0]
  if (HAS_EXTENSION.test(name)) {
    return parent || needed.has(name) || name.startsWith('.') ? 'file' : 'task'
  }
  const isInFolder = parent && recipe.some((line) => line.includes(parent))
  return isInFolder || (parent && needed.has(name)) ? 'unclear' : 'task'
}

function writesItself({ name, recipe }: Target): boolean {
  const itself = `["']?(\\$@|\\$[({]@[)}]|(\\./)?${escapedForPattern(name)})["']?(?![\\w./-])`
  // A task such as `build` often starts by making a folder of its name.
  const isOneCommand = recipe.length === 1 && !/[;&]/.test(recipe.join())
  const programs = `touch|cp|mv|ar${isOneCommand ? '|mkdir' : ''}`
  const writes = new RegExp(`(\\s-o\\s*|>\\s*|\\b(${programs})\\s+([^\\s;&|]+\\s+){0,3})${itself}`)
  return recipe.some((line) => writes.test(line))
}

function whyUnclear({ name, help }: Target, kind: Kind): string | undefined {
  if (name.includes('=')) return 'make reads its name as a variable. Rename it.'
  if (/^\.\w/.test(name) && !help) {
    return 'Its name marks it as a helper. Describe it with ## to import it.'
  }
  return kind === 'unclear' ? 'It may be a file. If not, add it to .PHONY.' : undefined
}
