import { readFileSync } from 'node:fs'
import { resolve } from 'node:path'
import { codeOf, messageOf } from '../base/errors.js'
import { Failure } from '../define/failure.js'
import { agentSandboxAdvice } from '../process/agent-shell.js'
import type { Environment } from '../process/tree.js'
import { readDotenv } from './dotenv-entries.js'
import { References, type Definition, type IsWithheld } from './dotenv-references.js'
import { expand } from './expand.js'

const MOST_FAULTS = 5

export interface WithEnvFiles {
  env: Environment
  /** By name: the last file that sets it. */
  origins: Map<string, string>
  warnings: string[]
}

export interface EnvFile {
  /** Not expanded. */
  path: string
  /** Set for an environment's file: whether its value of this name wins over a variable that is set. */
  overrides?: (name: string) => boolean
}

/** Adds dotenv files to an environment. A later file wins, and a variable that is set wins over all. */
export function withEnvFiles(
  root: string,
  files: readonly EnvFile[],
  env: Environment,
  isWithheld: IsWithheld,
): WithEnvFiles {
  let definitions: Definition[] = []
  const warnings: string[] = []
  for (const { path, overrides } of files) {
    // An earlier file may say which one comes next.
    const soFar = Object.entries(new References(definitions, env, isWithheld).environment())
    const granted = soFar.filter(([name, value = '']) => !isWithheld(name, value))
    const file = expand(path, root, Object.fromEntries(granted))
    const text = readEnvFile(root, file)
    // Without it, values that are meant for another environment would hold in silence.
    if (text === undefined && overrides) {
      warnings.push(`the environment's envFile ${file} is missing.`)
    }
    const { entries, faults } = readDotenv(text ?? '')
    definitions = definitions.concat(
      entries.map((entry) => ({ ...entry, file, overrides: overrides?.(entry.name) })),
    )
    for (const { line, problem } of faults.slice(0, MOST_FAULTS)) {
      warnings.push(`${file}:${line} ${problem}.`)
    }
    if (faults.length > MOST_FAULTS) {
      warnings.push(`${file} has ${faults.length - MOST_FAULTS} more such lines.`)
    }
  }
  const references = new References(definitions, env, isWithheld)
  return {
    env: references.environment(),
    origins: new Map(definitions.map(({ name, file }) => [name, file])),
    warnings: warnings.concat(references.warnings),
  }
}

function readEnvFile(root: string, file: string): string | undefined {
  let reason = 'it is not UTF-8 text. Save it as UTF-8'
  try {
    const text = new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(resolve(root, file)))
    if (!text.includes('\0')) return text
  } catch (error) {
    // Such files are seldom committed, so CI and a fresh clone have none.
    if (codeOf(error) === 'ENOENT') return undefined
    const advice = agentSandboxAdvice(error)
    if (advice) throw new Failure('UNAVAILABLE', `Cannot read the envFile ${file}. ${advice}`)
    if (!(error instanceof TypeError)) reason = messageOf(error)
  }
  throw new Failure('INVALID_DEFINITION', `Cannot read the envFile ${file}: ${reason}.`)
}
