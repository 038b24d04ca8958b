// What a user's glob means, wherever one is taken.
import picomatch from 'picomatch'

/** `(shop)`, `[id]` or `[[...slug]]`, but no `@(a)`, `(a|b)` or `[[:alpha:]]`, nor what is escaped. */
const NAME_OR_SYNTAX =
  /((?<![\\?*+@!])\([^()|*?/\\]*\)|(?<![\\[])(?:\[\[[^[\]:*?/\\]+\]\]|\[[^[\]*?/\\]+\]))/
/** Starts a `staged` glob that ignores letter case, as it does a pathspec of git. */
export const ANY_CASE = ':(icase)'
/** Each of them doubles the readings. */
const MOST_MIXED_GROUPS = 6

/**
 * Brackets are glob syntax, and also part of real names such as `app/(shop)` and `[id].tsx`. This
 * gives the glob once for each way to read them, as written first. A path need match only one.
 */
export function readingsOf(glob: string): string[] {
  // The odd parts are the groups.
  const parts = glob.split(NAME_OR_SYNTAX)
  const literal = parts.map((part, index) => (index % 2 ? escaped(part) : part))
  if (parts.length > 2 * MOST_MIXED_GROUPS + 1) return [glob, literal.join('')]
  return parts.reduce(
    (heads, part, index) =>
      heads.flatMap((head) => [...new Set([head + part, head + literal[index]])]),
    [''],
  )
}

/** For paths that are known already. `!` excludes, and a plain path covers all that is below it. */
export function matcherOf(globs: readonly string[]): (path: string) => boolean {
  const expand = (glob: string): string[] =>
    (/[*?]/.test(glob) ? [glob] : [glob, `${glob.replace(/\/$/, '')}/**`]).flatMap(readingsOf)
  const ignore = globs.filter((glob) => glob.startsWith('!')).map((glob) => glob.slice(1))
  const include = globs.filter((glob) => !glob.startsWith('!'))
  // With the flag s, a line break in a name is a character like any other.
  const matcher = (some: string[], flags = 's'): picomatch.Matcher =>
    picomatch(some.flatMap(expand), { dot: true, flags })
  const [inAnyCase, asWritten, isIgnored] = [
    matcher(
      include
        .filter((glob) => glob.startsWith(ANY_CASE))
        .map((glob) => glob.slice(ANY_CASE.length)),
      'si',
    ),
    matcher(include.filter((glob) => !glob.startsWith(ANY_CASE))),
    matcher(ignore),
  ]
  return (path) => (asWritten(path) || inAnyCase(path)) && !isIgnored(path)
}

/** The start of a glob that all its matches share. */
export function fixedFolderOf(glob: string): string {
  return picomatch.scan(glob).base
}

function escaped(group: string): string {
  return group.replace(/[()[\]]/g, '\\$&')
}
