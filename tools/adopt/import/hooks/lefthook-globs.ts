// lefthook's globs as ops's: its `*` crosses slashes, and its `glob` ignores letter case.
import { posix } from 'node:path'
import picomatch from 'picomatch'
import { ANY_CASE } from '../../../base/globs.js'
import { Skip } from '../entry.js'
import { literalGlob } from './hook-entry.js'

/** Which files a job gets. Its globs start at the top of the repository, whatever its `root`. */
export interface Filter {
  globs: string[]
  excludes: string[]
  root: string
  /** `glob_matcher: doublestar`, with which stars mean what they do in ops. */
  stopsAtSlash: boolean
}

const BRACES = /\{([^{}]*)\}/
const MOST_GLOBS = 64

export function isNarrow({ globs, excludes, root }: Filter): boolean {
  return globs.length > 0 || excludes.length > 0 || root !== '.'
}

/** For a step's `staged`. */
export function stagedGlobs(filter: Filter): string[] {
  const { included, excluded } = globsBelowRoot(filter, false)
  const fromTop = (glob: string): string => posix.join(literalGlob(filter.root), glob)
  const caseOf = (glob: string): string => (/\p{L}/u.test(glob) ? ANY_CASE : '')
  return [
    ...included.map((glob) => caseOf(glob) + fromTop(glob)),
    ...excluded.map((glob) => `!${fromTop(glob)}`),
  ]
}

/** For git, when it runs in the job's `root`. */
export function pathspecs(filter: Filter): string[] {
  const { included, excluded } = globsBelowRoot(filter, true)
  return [
    ...included.map((glob) => `:(glob,icase)${glob}`),
    ...excluded.map((glob) => `:(glob,exclude)${glob}`),
  ]
}

function globsBelowRoot(
  filter: Filter,
  forGit: boolean,
): Record<'included' | 'excluded', string[]> {
  const root = filter.root === '.' ? [] : filter.root.split('/')
  const convert = (globs: string[]): string[] => {
    const converted = globs
      // git knows no braces. In ops they may stay, if what they hold is within one name.
      .flatMap((glob) => (forGit || /\{[^}]*[*/]/.test(glob) ? withoutBraces(glob) : glob))
      .map((glob) => (forGit ? glob : glob.replace(/[()|]|^!/g, '\\$&').replaceAll('[!', '[^')))
      .flatMap((glob) => (filter.stopsAtSlash ? glob : crossingSlashes(glob)))
      .flatMap((glob) => below(root, glob.split('/')))
    return [...new Set(converted)]
  }
  const included = convert(filter.globs.length > 0 ? filter.globs : ['**'])
  if (included.length > 0) return { included, excluded: convert(filter.excludes) }
  throw new Skip(
    'Its "glob" matches nothing in its "root". lefthook matches it from the top: mend it.',
  )
}

function withoutBraces(glob: string): string[] {
  const [group, choices] = BRACES.exec(glob) ?? []
  if (group === undefined || choices === undefined) return [glob]
  return few(choices.split(',').flatMap((each) => withoutBraces(glob.replace(group, () => each))))
}

/** A star may stand for part of one name, or for the end of one, folders, and the start of another. */
function crossingSlashes(glob: string): string[] {
  const [first = '', ...rest] = glob.split(/\*+/)
  const globs = rest.reduce(
    (heads, text, index) =>
      few(
        heads.flatMap((head) => {
          const startsName = head === '' || head.endsWith('/')
          if (text === '' && index === rest.length - 1) {
            return startsName ? [`${head}**`] : [`${head}*`, `${head}*/**`]
          }
          if (text.startsWith('/')) return [`${head}*/**${text}`]
          return startsName ? [`${head}**/*${text}`] : [`${head}*${text}`, `${head}*/**/*${text}`]
        }),
      ),
    [first],
  )
  return globs.map((each) => each.replace(/(\*\*\/)+\*\*/g, '**'))
}

/** What is left of a glob for the paths inside `root`. */
function below(root: string[], glob: string[]): string[] {
  const [[folder, ...deeper], [name, ...rest]] = [root, glob]
  if (name === undefined) return []
  if (folder === undefined) return [glob.join('/')]
  if (name === '**') return [...below(deeper, glob), ...below(root, rest)]
  const fits = name !== '' && picomatch.isMatch(folder, name, { dot: true, nocase: true })
  return fits ? below(deeper, rest) : []
}

function few(globs: string[]): string[] {
  if (globs.length <= MOST_GLOBS) return globs
  throw new Skip(`One of its globs would become more than ${MOST_GLOBS} of ops's. Simplify it.`)
}
