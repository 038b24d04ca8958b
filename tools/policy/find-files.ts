import { glob } from 'tinyglobby'
import { readingsOf } from '../base/globs.js'
import { STATE_FOLDER } from '../state/folder.js'

/** What globs match below the root. Installed packages count only where a glob names them. */
export function findFiles(
  root: string,
  globs: readonly string[],
  { onlyFiles = true } = {},
): Promise<string[]> {
  const unnamed = ['node_modules', '.git'].filter(
    (name) =>
      !globs.some((pattern) => !pattern.startsWith('!') && pattern.split('/').includes(name)),
  )
  const ignore = [...unnamed.map((name) => `**/${name}/**`), `${STATE_FOLDER}/**`]
  return glob(globs.flatMap(readingsOf), { cwd: root, dot: true, onlyFiles, ignore })
}
