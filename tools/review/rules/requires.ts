import subset from 'semver/ranges/subset.js'
import validRange from 'semver/ranges/valid.js'
import { listOf, recordOf } from '../../base/json.js'
import type { Test } from './rule.js'

/** Whether some machine that met the earlier `requires` fails the later one. */
export const requiresMore: Test = (before, after) => {
  const earlier = listOf(before).map(read)
  return listOf(after)
    .map(read)
    .some(
      ({ command, range }) =>
        !earlier.some((old) => old.command === command && subset(old.range, range)),
    )
}

function read(requirement: unknown): { command: unknown; range: string } {
  const { command = requirement, version } = recordOf(requirement)
  const range = typeof version === 'string' ? validRange(version, { loose: true }) : null
  return { command, range: range ?? '*' }
}
