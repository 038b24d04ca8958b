import { spawnSync } from 'node:child_process'
import { join } from 'node:path'
import { Failure } from '../../define/failure.js'
import { PACKAGE_MANAGERS } from '../../generate/package-managers.js'
import { findPackages } from '../../generate/packages.js'
import { findProgram } from '../../process/find-program.js'
import type { Dependency } from './dependency.js'

/** Runs the repository's own package manager, with the person's terminal. */
export function installDependency(root: string, { folder, install }: Dependency): void {
  const manager = findPackages(root).find((each) => each.folder === folder)?.manager ?? 'npm'
  const { program, firstInstall } = PACKAGE_MANAGERS[manager]
  const failure = (code: 'UNAVAILABLE' | 'FAILED', fault: string): Failure =>
    new Failure(
      code,
      `${fault} ops is set up, and only this is left to run in ${root}:\n  ${install}`,
    )
  if (!findProgram(program, process.env.PATH)) {
    throw failure('UNAVAILABLE', `${program} is not on PATH, and this repository uses it.`)
  }
  const { status } = spawnSync(program, ['install', ...(firstInstall.flags ?? [])], {
    cwd: join(root, folder),
    env: { ...process.env, ...firstInstall.env },
    stdio: 'inherit',
  })
  if (status !== 0) throw failure('FAILED', `${program} could not install.`)
}
