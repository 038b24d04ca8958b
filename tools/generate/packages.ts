import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { readManifest } from '../base/manifest.js'
import { OPS_FOLDER } from '../catalog/paths.js'

export type PackageManager = 'npm' | 'pnpm' | 'yarn' | 'yarn-classic' | 'bun'

/** A folder whose dependencies must be installed before ops can run. */
export interface Package {
  folder: string
  manager: PackageManager
}

/** How a GitHub runner installs exactly what the lockfile says. */
export const CI_INSTALL: Record<PackageManager, string> = {
  // Judged on the runner, or a lockfile that git ignores would make the workflow stale.
  npm: 'if [ -f package-lock.json ]; then npm ci; else npm install; fi',
  pnpm: 'corepack enable && pnpm install --frozen-lockfile',
  yarn: 'corepack enable && yarn install --immutable',
  'yarn-classic': 'corepack enable && yarn install --frozen-lockfile',
  bun: 'npm install --global bun && bun install --frozen-lockfile',
}

const TELLTALES: readonly [file: string, PackageManager][] = [
  ['pnpm-lock.yaml', 'pnpm'],
  ['pnpm-workspace.yaml', 'pnpm'],
  ['.yarnrc.yml', 'yarn'],
  ['yarn.lock', 'yarn-classic'],
  ['bun.lock', 'bun'],
  ['bun.lockb', 'bun'],
]

/** The root's package, and one in `.ops/` that has dependencies. With neither, the root and npm. */
export function findPackages(root: string): Package[] {
  const own = readManifest(join(root, OPS_FOLDER))
  const hasOwn = Boolean(own.dependencies ?? own.devDependencies)
  const folders = [
    ...(!hasOwn || existsSync(join(root, 'package.json')) ? ['.'] : []),
    ...(hasOwn ? [OPS_FOLDER] : []),
  ]
  return folders.map((folder) => ({ folder, manager: managerOf(join(root, folder)) }))
}

function managerOf(folder: string): PackageManager {
  const named = String(readManifest(folder).packageManager)
  if (named.startsWith('yarn@1.')) return 'yarn-classic'
  return (
    (['npm', 'pnpm', 'yarn', 'bun'] as const).find((name) => named.startsWith(`${name}@`)) ??
    TELLTALES.find(([file]) => existsSync(join(folder, file)))?.[1] ??
    'npm'
  )
}
