import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { createRequire } from 'node:module'
import { copyOctokitTypes } from './octokit-types.js'

/** Writes dist/types. tsc is a process of its own, so it works while the bundler does. */
export async function writeDeclarations(): Promise<void> {
  const tsc = createRequire(import.meta.url).resolve('typescript/bin/tsc')
  const compiler = spawn(process.execPath, [tsc, '-p', 'tsconfig.build.json'], { stdio: 'inherit' })
  copyOctokitTypes('dist/types')
  const [code] = (await once(compiler, 'exit')) as [number | null]
  if (code !== 0) throw new Error('tsc could not write the declarations.')
}
