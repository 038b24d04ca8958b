import { quote } from '../../base/text.js'
import type { Step } from '../../catalog/step.js'
import { Failure } from '../../define/failure.js'
import { isUtf8Name, type Change } from './repository.js'

const BY_ENDING = /^\*\*\/\*\.(\w+|\{\w+(?:,\w+)+\})$/

/** The files for each input, from the root of ops. Undefined if there are none for any. */
export async function matchStaged(
  changes: readonly Change[],
  prefix: string,
  globsByInput: NonNullable<Step['staged']>,
): Promise<Record<string, string[]> | undefined> {
  // By its mode: not a deleted file, a link or a submodule.
  const files = changes
    .filter(({ mode, path }) => mode.startsWith('100') && path.startsWith(prefix))
    .map(({ path }) => path.slice(prefix.length))
  const inputs: [string, string[]][] = []
  for (const [input, globs] of Object.entries(globsByInput)) {
    inputs.push([input, files.filter(await matcherFor([globs].flat())).map(asOperand)])
  }
  return inputs.some(([, matches]) => matches.length > 0) ? Object.fromEntries(inputs) : undefined
}

/** Most steps go by the endings of names alone, and a commit is over sooner than a library of globs loads. */
async function matcherFor(globs: string[]): Promise<(path: string) => boolean> {
  const endings = globs.map((glob) => BY_ENDING.exec(glob)?.[1]?.match(/\w+/g))
  if (endings.every((some) => some != null)) {
    const all = endings.flat()
    return (path) => all.some((ending) => path.endsWith(`.${ending}`))
  }
  return (await import('../../base/globs.js')).matcherOf(globs)
}

function asOperand(path: string): string {
  if (isUtf8Name(path)) return path.startsWith('-') ? `./${path}` : path
  throw new Failure(
    'INVALID_INPUT',
    `The name of the staged file ${quote(path)} is not UTF-8. Rename it.`,
  )
}
