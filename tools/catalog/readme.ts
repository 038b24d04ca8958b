import { posix } from 'node:path'
import type { Config } from '../define/config.js'
import { leavesTheRoot } from './paths.js'

export const USUAL_README = 'README.md'

const GENERATED = /^(\.ops\/(readme\.md$|generated\/)|\.agents\/skills\/ops-)/i

/** The file that gets the table of actions, from the root. */
export function readmeOf({ readme = USUAL_README }: Config): string | undefined {
  return readme === false ? undefined : posix.normalize(readme)
}

/** Why a file cannot get the table, worded to follow its name. */
export function readmeFault(readme: string): string | undefined {
  if (leavesTheRoot(readme)) return 'is outside the repository. Give a path from its root.'
  if (GENERATED.test(posix.normalize(readme))) return 'is written by ops gen. Name another file.'
  if (/\.(md|markdown)$/i.test(readme)) return undefined
  return 'is not a Markdown file. Name one that ends in .md, or write false for no table.'
}
