import { realpathSync } from 'node:fs'
import { join, posix } from 'node:path'
import { readGeneratedCatalog } from '../catalog/generated-catalog.js'
import { readmeFault, readmeOf, USUAL_README } from '../catalog/readme.js'
import type { Config } from '../define/config.js'
import { Failure } from '../define/failure.js'
import { inExistingCase, readExisting } from './existing-files.js'
import { withoutSection } from './section.js'

/** Each file that still has a table, though `readme` names it no more, as it is without it. */
export function findOldTables(root: string, config: Config): { path: string; bytes: Buffer }[] {
  const isUsable = (path?: string): path is string => path !== undefined && !readmeFault(path)
  const earlier = unlessFailure(() => readGeneratedCatalog(root).config.readme)
  const locate = (paths: (string | undefined)[]): string[] =>
    paths.filter(isUsable).flatMap((path) => unlessFailure(() => inExistingCase(root, path)) ?? [])
  const [current] = locate([readmeOf(config)])
  const candidates = locate([
    USUAL_README,
    typeof earlier === 'string' ? posix.normalize(earlier) : undefined,
  ])

  return [...new Set(candidates)].flatMap((path) => {
    const existing = path === current ? undefined : unlessFailure(() => readExisting(root, path))
    if (!existing || (current && isSameFile(root, path, current))) return []
    const bytes = withoutSection(existing.bytes)
    return bytes ? { path, bytes } : []
  })
}

/** README.md is often a link to the page of a site. */
function isSameFile(root: string, path: string, other: string): boolean {
  const real = (file: string): string => realpathSync.native(join(root, file))
  return readExisting(root, other) !== undefined && real(path) === real(other)
}

/** A file that gets no table must not stop `ops gen`, whatever state it is in. */
function unlessFailure<Value>(read: () => Value): Value | undefined {
  try {
    return read()
  } catch (error) {
    if (error instanceof Failure) return undefined
    throw error
  }
}
