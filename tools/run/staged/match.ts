import { matcherOf } from '../../base/globs.js'
import { quote } from '../../base/text.js'
import type { Step } from '../../catalog/step.js'
import { Failure } from '../../define/failure.js'
import { isUtf8Name, type Change } from './repository.js'

/** The files for each input, from the root of ops. Undefined if there are none for any. */
export function matchStaged(
  changes: readonly Change[],
  prefix: string,
  globsByInput: NonNullable<Step['staged']>,
): Record<string, string[]> | undefined {
  // By its mode: not a deleted file, a link or a submodule.
  const files = changes
    .filter(({ mode, path }) => mode.startsWith('100') && path.startsWith(prefix))
    .map(({ path }) => path.slice(prefix.length))
  const inputs = Object.entries(globsByInput).map(
    ([input, globs]) => [input, files.filter(matcherOf([globs].flat())).map(asOperand)] as const,
  )
  return inputs.some(([, matches]) => matches.length > 0) ? Object.fromEntries(inputs) : undefined
}

function asOperand(path: string): string {
  if (isUtf8Name(path)) return path.startsWith('-') ? `./${path}` : path
  throw new Failure(
    'INVALID_INPUT',
    `The name of the staged file ${quote(path)} is not UTF-8. Rename it.`,
  )
}
