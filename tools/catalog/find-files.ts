import { glob, globSync, type GlobOptions } from 'tinyglobby'
import { readingsOf } from '../base/globs.js'
import { STATE_FOLDER } from './paths.js'

/** What globs match below the root. Installed packages count only where a glob names them. */
export function findFiles(
  root: string,
  globs: readonly string[],
  { onlyFiles = true } = {},
): Promise<string[]> {
  return glob(globs.flatMap(readingsOf), { ...optionsFor(root, globs), onlyFiles })
}

export function findFilesSync(root: string, globs: readonly string[]): string[] {
  return globSync(globs.flatMap(readingsOf), optionsFor(root, globs))
}

function optionsFor(root: string, globs: readonly string[]): GlobOptions {
  const unnamed = ['node_modules', '.git'].filter(
    (name) =>
      !globs.some((pattern) => !pattern.startsWith('!') && pattern.split('/').includes(name)),
  )
  const ignore = [...unnamed.map((name) => `**/${name}/**`), `${STATE_FOLDER}/**`]
  return { cwd: root, dot: true, ignore }
}
