import { readFileSync } from 'node:fs'
import { resolve } from 'node:path'
import { codeOf, messageOf } from '../base/errors.js'
import { Failure } from '../define/failure.js'
import type { Environment } from '../process/tree.js'

/** Adds dotenv files to an environment. A later file wins, and a variable that is set wins over all. */
export async function withEnvFiles(
  root: string,
  files: readonly string[],
  env: Environment,
): Promise<Environment> {
  if (files.length === 0) return env
  const { default: dotenv } = await import('dotenv')
  const fromFiles: Environment = {}
  for (const file of files) Object.assign(fromFiles, dotenv.parse(readEnvFile(root, file)))
  const set = Object.entries(env).filter(([name, value]) => value || !fromFiles[name])
  return { ...fromFiles, ...Object.fromEntries(set) }
}

function readEnvFile(root: string, file: string): string {
  let reason = 'it is not UTF-8 text. Save it as UTF-8'
  try {
    const text = new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(resolve(root, file)))
    if (!text.includes('\0')) return text
  } catch (error) {
    // Such files are seldom committed, so CI and a fresh clone have none.
    if (codeOf(error) === 'ENOENT') return ''
    if (!(error instanceof TypeError)) reason = messageOf(error)
  }
  throw new Failure('INVALID_DEFINITION', `Cannot read the envFile ${file}: ${reason}.`)
}
