import { resolve } from 'node:path'
import { isFile, textIfThere } from '../base/files.js'
import type { Declared } from '../catalog/declared-secrets.js'
import type { Environment } from '../process/tree.js'
import { expand } from './expand.js'
import { isWeakValue } from './redaction/value-forms.js'
import { grant } from './secrets.js'

/**
 * Each value of a secret in the environment or on any line of the envFiles, whichever action it is
 * for, and even if another value overrides it.
 */
export async function secretValues(
  root: string,
  { names, envFiles }: Declared,
  env: Environment,
): Promise<string[]> {
  const secretsIn = (variables: Environment): string[] => grant(variables, names, {}).masked
  // A password manager may serve such a file as a pipe, and ask a person at each reading.
  const paths = envFiles.map((file) => resolve(root, expand(file, root, env))).filter(isFile)
  if (paths.length === 0) return secretsIn(env)
  const { readDotenv } = await import('./dotenv-entries.js')
  const entries = paths.flatMap((path) => readDotenv(textIfThere(path) ?? '').entries)
  return [env, ...entries.map(({ name, value }) => ({ [name]: value }))].flatMap(secretsIn)
}

/** The secrets, also among `more`, that no text would hold by chance. */
export async function telltaleValues(
  root: string,
  declared: Declared,
  more: Environment,
): Promise<string[]> {
  const values = await secretValues(root, declared, process.env)
  return [...values, ...grant(more, declared.names, {}).masked].filter((each) => !isWeakValue(each))
}
