import { didYouMean } from '../base/suggest.js'
import { quote } from '../base/text.js'
import { idFromTyped } from '../catalog/names.js'
import { Failure } from '../define/failure.js'

/** Each is a script in templates/starters/. */
export const STARTERS = new Map([
  ['article-check', 'Score a Markdown article, in English or Chinese'],
  ['branch-info', 'Show where the current branch stands'],
  ['changelog', 'Draft a changelog from the commits'],
  ['db-migrate', "Run the project's migration tool; asks for production"],
  ['github-release', 'Create the GitHub release of a tag'],
  ['licence-check', 'Check the licences of the npm dependencies'],
  ['prune-branches', 'Delete merged local branches, with a preview'],
  ['tag-release', 'Tag the next version'],
])

export function listStarters(): string {
  return [...STARTERS].map(([name, summary]) => `  ${name.padEnd(16)}${summary}`).join('\n')
}

/** The name of the starter that a person means. */
export function findStarter(typed: string): string {
  const name = idFromTyped(typed).replace('license', 'licence')
  if (STARTERS.has(name)) return name
  const nearest = didYouMean(name, [...STARTERS.keys()])
  throw new Failure(
    'INVALID_INPUT',
    `There is no starter ${quote(typed)}.${nearest} Choose one of:\n${listStarters()}`,
  )
}
