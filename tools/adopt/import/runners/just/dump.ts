// What `just --dump` says of a justfile. It reads imports and modules, and evaluates nothing.
import { spawnSync } from 'node:child_process'
import { dirname, relative, resolve } from 'node:path'
import { codeOf } from '../../../../base/errors.js'
import { isFile } from '../../../../base/files.js'
import { installPageOf } from '../../../../catalog/known-programs.js'
import { Failure } from '../../../../define/failure.js'
import { unreadable } from '../../entry.js'
import { isInRepository, readSource } from '../../source-file.js'

/** A string, or a list of an operator and its operands. */
export type Expression = string | Expression[]

export interface JustParameter {
  name: string
  kind: 'singular' | 'plus' | 'star'
  default: Expression | null
  export: boolean
  help?: string | null
  long?: string | null
  short?: string | null
  pattern?: unknown
  /** Makes an option a switch. */
  value?: unknown
  flag?: boolean
}

export interface Recipe {
  name: string
  doc: string | null
  private: boolean
  shebang: boolean
  attributes: (string | Record<string, unknown>)[]
  parameters: JustParameter[]
  dependencies: { recipe: string; arguments: Expression[] }[]
  /** Lines of text and of `{{ }}`, each of which is a list that holds its expression. */
  body: (string | Expression[])[][]
}

export interface Module {
  source?: string
  groups?: string[]
  aliases: Record<string, { name: string; target: string; attributes?: unknown[] }>
  assignments: Record<string, { value: Expression }>
  modules?: Record<string, Module>
  recipes: Record<string, Recipe>
  settings: { export: boolean; positional_arguments: boolean; shell: { command: string } | null }
}

const IMPORT = /^import\s*\??\s*x?(['"])(.+?)\1/gm

/** `path` is from the root. */
export function dumpJustfile(root: string, path: string): Module {
  const { error, status, stdout, stderr } = spawnSync(
    'just',
    ['--unstable', '--color=never', `--justfile=${path}`, '--dump', '--dump-format=json'],
    { cwd: root, encoding: 'utf8', maxBuffer: Infinity, timeout: 60_000 },
  )
  if (codeOf(error) === 'ENOENT') {
    const fix = `Install it (${installPageOf('just')}), or name another file to import.`
    const message = `${path} is read by just, which is not on PATH. ${fix} Nothing was imported.`
    throw new Failure('UNAVAILABLE', message)
  }
  if (status === 0) return JSON.parse(stdout) as Module
  const [problem] = (error?.message ?? stderr).replace(/^error: /, '').split('\n')
  const [, file = path, line] = /(?:▶|-->) (.+):(\d+):\d+$/m.exec(stderr ?? '') ?? []
  const where = line ? ` at line ${line} of ${file}` : ''
  throw unreadable(path, `is refused by just${where}: ${problem}. Correct that, or update just.`)
}

/** A module's file and those that it imports, from the root. The dump does not name the latter. */
export function filesOf(root: string, file: string): string[] {
  const files = new Set([resolve(root, file)])
  for (const each of files) {
    for (const [, , path = ''] of readSource(root, each, String).document.matchAll(IMPORT)) {
      const imported = resolve(dirname(each), path)
      if (isFile(imported) && isInRepository(root, imported)) files.add(imported)
    }
  }
  return [...files].map((each) => relative(root, each))
}
