import { existsSync, realpathSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { CONFIG_FILE, LAUNCHER, OPS_FOLDER } from '../../catalog/paths.js'

export interface Place {
  /** The folder that gets `.ops/`. */
  root: string
  /** The top of the git repository, where GitHub looks for workflows. Outside git, the root. */
  top: string
}

/** The nearest folder that has `.ops/`, else the top of the git repository, else `start`. */
export function findPlace(start: string): Place {
  const here = realpathSync.native(start)
  const folders = foldersUpFrom(here)
  const has = (path: string) => (folder: string) => existsSync(join(folder, path))
  const top = folders.find(has('.git'))
  if (top) {
    return { root: folders.slice(0, folders.indexOf(top)).find(has(OPS_FOLDER)) ?? top, top }
  }
  // Other programs keep a .ops in the home folder.
  const isOurs = (folder: string): boolean => has(CONFIG_FILE)(folder) || has(LAUNCHER)(folder)
  const root = has(OPS_FOLDER)(here) ? here : (folders.find(isOurs) ?? here)
  return { root, top: root }
}

export function foldersUpFrom(folder: string): string[] {
  return folder === dirname(folder) ? [folder] : [folder, ...foldersUpFrom(dirname(folder))]
}
