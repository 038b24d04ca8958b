// Which files a tool would read in a folder.
import { readdirSync } from 'node:fs'
import { join, posix } from 'node:path'
import { isFile, isFolder } from '../../base/files.js'

/** Gives paths from `folder`. */
export type Finder = (folder: string) => string[]

/** A path whose last part is spelled exactly so, or a pattern for a name in the folder itself. */
type Spelling = string | RegExp

/** For a tool that reads all of these that exist. */
export function eachOf(...spellings: Spelling[]): Finder {
  return (folder) => spellings.flatMap((spelling) => filesSpelled(folder, spelling))
}

/** For a tool that reads only the first of these that exists. */
export function firstOf(...spellings: Spelling[]): Finder {
  return (folder) => eachOf(...spellings)(folder).slice(0, 1)
}

/** By the folder's listing, since macOS would also open `Makefile` as `makefile`. */
function filesSpelled(folder: string, spelling: Spelling): string[] {
  const isPath = typeof spelling === 'string'
  const parent = isPath ? posix.dirname(spelling) : '.'
  if (!isFolder(join(folder, parent))) return []
  return readdirSync(join(folder, parent))
    .filter((name) => (isPath ? name === posix.basename(spelling) : spelling.test(name)))
    .map((name) => posix.join(parent, name))
    .filter((path) => isFile(join(folder, path)))
    .sort()
}
