import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { readManifest } from '../base/manifest.js'
import { OPS_FOLDER } from '../catalog/paths.js'
import { managerOf, type PackageManager } from './package-managers.js'

/** A folder whose dependencies must be installed before ops can run. */
export interface Package {
  folder: string
  manager: PackageManager
}

/** The root's package, and one in `.ops/` if it has dependencies. With neither, the root. */
export function findPackages(root: string): Package[] {
  const own = readManifest(join(root, OPS_FOLDER))
  const hasOwn = Boolean(own.dependencies ?? own.devDependencies)
  const folders = [
    ...(!hasOwn || existsSync(join(root, 'package.json')) ? ['.'] : []),
    ...(hasOwn ? [OPS_FOLDER] : []),
  ]
  return folders.map((folder) => ({ folder, manager: managerOf(join(root, folder)) }))
}
