// The library's own `detect` is not used. It ranks lockfiles in another order, and takes a project
// with .yarnrc.yml for Yarn 1, so workflows that users have committed would change.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import type { AgentName } from 'package-manager-detector'
import { resolveCommand } from 'package-manager-detector/commands'
import { LOCKS } from 'package-manager-detector/constants'
import { readManifest } from '../base/manifest.js'

export type PackageManager = 'npm' | 'pnpm' | 'yarn' | 'yarn-classic' | 'bun'

interface Manager {
  program: AgentName
  /** How the `packageManager` of a package.json starts when it names this manager. */
  named: RegExp
  /** Where no manager is named, one of these files chooses it. */
  lockfiles: readonly string[]
  /** A file that chooses it as a lockfile does. */
  settingsFile?: string
  /** The commands by which a GitHub runner installs exactly what the lockfile says. */
  ciInstall: readonly string[]
  ciEnv?: Readonly<Record<string, string>>
  /** Lets `install` add a development dependency, even where CI or NODE_ENV=production is set. */
  firstInstall: { flags?: readonly string[]; env?: Readonly<Record<string, string>> }
}

const lockfilesOf = (program: AgentName): string[] =>
  Object.keys(LOCKS).filter((file) => LOCKS[file] === program)

/** Where a folder has the files of several managers, the first in this table wins. */
export const PACKAGE_MANAGERS: Record<PackageManager, Manager> = {
  pnpm: {
    program: 'pnpm',
    named: /^pnpm@/,
    lockfiles: lockfilesOf('pnpm'),
    // A newer pnpm fails when it skips esbuild's build script, which ops does not need.
    ciInstall: [
      'corepack enable',
      'pnpm install --frozen-lockfile --config.strict-dep-builds=false',
    ],
    firstInstall: {
      flags: [
        '--no-frozen-lockfile',
        '--config.production=false',
        '--config.strict-dep-builds=false',
      ],
    },
  },
  yarn: {
    program: 'yarn',
    named: /^yarn@(?!1\.)/,
    // Every version of Yarn has a yarn.lock, so only the settings file shows a later one.
    lockfiles: [],
    settingsFile: '.yarnrc.yml',
    ciInstall: ['corepack enable', 'yarn install --immutable'],
    // The launcher looks for ops in node_modules, which Yarn does not make by default.
    ciEnv: { YARN_NODE_LINKER: 'node-modules' },
    firstInstall: { env: { YARN_ENABLE_IMMUTABLE_INSTALLS: 'false' } },
  },
  'yarn-classic': {
    program: 'yarn',
    named: /^yarn@1\./,
    lockfiles: lockfilesOf('yarn'),
    ciInstall: ['corepack enable', 'yarn install --frozen-lockfile'],
    firstInstall: { flags: ['--production=false'] },
  },
  bun: {
    program: 'bun',
    named: /^bun@/,
    lockfiles: lockfilesOf('bun'),
    ciInstall: ['npm install --global bun', 'bun install --frozen-lockfile'],
    firstInstall: {},
  },
  npm: {
    program: 'npm',
    named: /^npm@/,
    // npm is the default, so it needs no file to be chosen.
    lockfiles: [],
    // The runner looks for the lockfile. If ops gen did, one that git ignores would make the
    // workflow differ between machines.
    ciInstall: ['if [ -f package-lock.json ]; then npm ci; else npm install; fi'],
    firstInstall: { flags: ['--include=dev'] },
  },
}

export function managerOf(folder: string): PackageManager {
  const field = String(readManifest(folder).packageManager)
  const has = (file?: string): boolean => file !== undefined && existsSync(join(folder, file))
  const first = (fits: (manager: Manager) => boolean): PackageManager | undefined =>
    (Object.keys(PACKAGE_MANAGERS) as PackageManager[]).find((name) => fits(PACKAGE_MANAGERS[name]))
  return (
    first(({ named }) => named.test(field)) ??
    first(({ lockfiles, settingsFile }) => [...lockfiles, settingsFile].some(has)) ??
    'npm'
  )
}

/** The words that run a script of a package.json, and pass `args` on to it. */
export function runScriptCommand(program: AgentName, script: string, ...args: string[]): string[] {
  const run = resolveCommand(program, 'run', [script, ...args])!
  return [run.command, ...run.args]
}
