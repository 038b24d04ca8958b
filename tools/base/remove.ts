import { lstatSync, readdirSync, rmdirSync, unlinkSync, type Dirent, type Stats } from 'node:fs'

/**
 * Removes a file, or a folder with all in it, if it is there. For what only this process changes.
 * `rmSync` loads a module of its own and learns by failing, which takes longer than a short command.
 */
export function remove(
  path: string,
  entry: Stats | Dirent | undefined = lstatSync(path, { throwIfNoEntry: false }),
): void {
  if (!entry?.isDirectory()) return entry && unlinkSync(path)
  for (const each of readdirSync(path, { withFileTypes: true })) {
    remove(`${path}/${each.name}`, each)
  }
  rmdirSync(path)
}
