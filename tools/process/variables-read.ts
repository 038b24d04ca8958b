import { hashOf } from '../base/hash.js'
import { TREES_VARIABLE } from './list-processes.js'
import type { Environment } from './tree.js'

/** Stands for the set of all names, which code reads by listing `process.env`. */
export const ALL_NAMES = '*'

/** What is kept of a variable that a definition was made from. */
export function hashOfVariable(env: Environment, name: string): string | null {
  if (name === ALL_NAMES) {
    const names = Object.keys(env).filter((each) => env[each] !== undefined && isGiven(each))
    return hashOf(names.sort().join('\0'))
  }
  const value = isGiven(name) ? env[name] : undefined
  return value === undefined ? null : hashOf(value)
}

/** ops sets this one anew for each process, so it would never match. */
function isGiven(name: string): boolean {
  return name !== TREES_VARIABLE
}
