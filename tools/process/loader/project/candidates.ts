import { realpathSync } from 'node:fs'
import { isFile } from '../../../base/files.js'

const EXTENSIONS = ['.ts', '.tsx', '.jsx', '.js', '.json']

/** Every path that tsx could take a relative specifier for, whether it exists or not. */
export function candidatesFor(path: string): string[] {
  const typed = [path.replace(/\.([cm]?)js(x?)$/, '.$1ts$2'), path.replace(/\.js$/, '.tsx')]
  const guessed = [path, `${path}/index`].flatMap((stem) => EXTENSIONS.map((end) => stem + end))
  return [...new Set([...typed.filter((each) => each !== path), path, ...guessed])]
}

/** Differs once an import of `path` may lead elsewhere: through a changed link, or to a new file. */
export function filesBehind(path: string): string {
  return candidatesFor(path)
    .filter(isFile)
    .map((file) => realpathSync.native(file))
    .join('\0')
}

/** The first file that one of the paths stands for. A declaration file cannot run. */
export function firstFileAmong(paths: readonly string[]): string | undefined {
  return paths.flatMap(candidatesFor).find((path) => !/\.d\.[cm]?ts$/.test(path) && isFile(path))
}
