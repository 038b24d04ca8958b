// Each step here is one rename or removal, and can be repeated after a kill.
import { lutimesSync, unlinkSync } from 'node:fs'
import type { BackupPaths } from '../../state/backups.js'
import { ABSENT, move, removeEmptyFolders, stampOf, statsOf } from './files.js'
import type { HiddenFile } from './manifest.js'

/** False for a file that has not been moved yet, or is back already. */
export function isHidden({ unstaged }: BackupPaths, { place, wasThere }: HiddenFile): boolean {
  return !wasThere || statsOf(`${unstaged}/${place}`) !== undefined
}

/** Moves a file out of the way. It is kept, since a person may have saved it during the run. */
export function setAside(top: string, { replaced }: BackupPaths, path: string): void {
  if (statsOf(`${top}/${path}`)) move(`${top}/${path}`, `${replaced}/${path}`)
}

/** Gives the paths at which something other than the staged version was set aside. */
export function putBack(top: string, paths: BackupPaths, files: readonly HiddenFile[]): string[] {
  const replaced = []
  for (const { path, place, stamp } of files) {
    const now = stampOf(`${top}/${path}`)
    if (now === stamp) unlinkSync(`${top}/${path}`)
    else if (now !== ABSENT) {
      setAside(top, paths, path)
      replaced.push(path)
    }
    removeEmptyFolders(top, path, place)
  }
  for (const place of new Set(files.filter(({ wasThere }) => wasThere).map(({ place }) => place))) {
    setAside(top, paths, place)
    move(`${paths.unstaged}/${place}`, `${top}/${place}`)
    // A new time stamp makes tools such as make rebuild what a step built from the staged version.
    lutimesSync(`${top}/${place}`, new Date(), new Date())
  }
  return replaced
}
