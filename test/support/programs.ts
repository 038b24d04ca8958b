import { spawnSync } from 'node:child_process'
import { existsSync } from 'node:fs'
import { fileURLToPath } from 'node:url'
import { test } from 'vitest'

export function findOnPath(program: string) {
  return (
    spawnSync('sh', ['-c', 'command -v "$0"', program], { encoding: 'utf8' }).stdout.trim() ||
    undefined
  )
}

/** Whether the bash on PATH is 3.2, as that of macOS is. */
export function isOldBash() {
  return spawnSync('bash', ['-c', '[ $BASH_VERSINFO -lt 4 ]']).status === 0
}

/** One that .ci/install put into test/.programs, or else one on PATH. */
export function findProgram(program: string) {
  const installed = fileURLToPath(new URL(`../.programs/bin/${program}`, import.meta.url))
  return existsSync(installed) ? installed : findOnPath(program)
}

/**
 * A `test` for what needs an outside program. Without the program its tests are skipped aloud,
 * except in `.ci/run`, which installs them all.
 */
export function testWith(isThere: unknown, howToInstall: string) {
  if (isThere) return test
  if (process.env.OPS_TEST_NO_SKIP) throw new Error(`A program is missing. ${howToInstall}`)
  process.stderr.write(`Skipping tests that need a missing program. ${howToInstall}\n`)
  return test.skip
}
