import { codeOf } from '../../base/errors.js'
import { Failure } from '../../define/failure.js'
import type { ResultError } from '../../define/result.js'
import { Tree, type TreeOptions } from '../../process/tree.js'

export function startTree(options: TreeOptions): Tree {
  try {
    return new Tree(options)
  } catch (error) {
    if (codeOf(error) !== 'E2BIG') throw error
    throw new Failure(
      'LIMIT_EXCEEDED',
      'The arguments and variables are more than the system allows for one command. Pass fewer.',
    )
  }
}

export function cannotStart(program: string | undefined, error: Error): ResultError {
  const message =
    codeOf(error) === 'ENOENT'
      ? `The program "${program}" was not found. Install it, or add its folder to "path" in the config.`
      : `The program "${program}" could not start (${codeOf(error)}). Check that it is executable.`
  return { code: 'UNAVAILABLE', message, retryable: false }
}
