// Ordinary text from what is installed. It holds no true secret, so each mask in it counts as false.
import { spawnSync } from 'node:child_process'
import { createHash } from 'node:crypto'
import { existsSync, readFileSync, statSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { globSync } from 'tinyglobby'

export type Half = 'tuning' | 'held-out'

export interface Sample {
  kind: string
  name: string
  text: string
}

const MOST_FILE_BYTES = 300_000
/** So that no one package makes up the corpus. */
const MOST_GROUP_BYTES = 400_000

const FILES = [
  { kind: 'JavaScript, TypeScript', folder: 'node_modules', glob: '**/*.{js,cjs,mjs,ts}' },
  { kind: 'Manuals', folder: 'node_modules', glob: '**/*.md' },
  { kind: 'Manifests, lockfiles', folder: 'node_modules', glob: '**/{package.json,*.lock,*.yml}' },
  { kind: 'Python, C, Perl', folder: pythonLibrary(), glob: '**/*.py' },
  { kind: 'Python, C, Perl', folder: '/usr/include', glob: '**/*.h' },
  { kind: 'Python, C, Perl', folder: '/usr/share/perl', glob: '**/*.pm' },
]

const GREP = [
  'grep',
  '-rnIi',
  '--color=always',
  '--include=*.js',
  '-m20',
  '-e',
  'token',
  '-e',
  'pass',
]
const TSC = ['npx', 'tsc', '--ignoreConfig', '--noEmit', '--pretty', '--allowJs', '--checkJs']
const VITEST = ['npx', 'vitest', 'run', '--reporter=verbose']
const COMMANDS: Record<Half, string[][]> = {
  tuning: [
    [...TSC, 'node_modules/acorn/dist/acorn.mjs'],
    [...VITEST, 'test/generate/quoting.test.ts'],
    [...GREP, 'node_modules/yaml/dist'],
  ],
  'held-out': [
    [...TSC, 'node_modules/esquery/dist/esquery.js'],
    [...VITEST, 'test/generate/section.test.ts'],
    [...GREP, 'node_modules/eslint/lib'],
    ['npm', 'ls', '--all', '--json', '--long'],
  ],
}

/** A package is wholly in one half, since its files resemble each other. */
export function* corpus(half: Half): Generator<Sample> {
  for (const { kind, folder, glob } of FILES) {
    if (!existsSync(folder)) continue
    const taken = new Map<string, number>()
    for (const file of globSync(glob, { cwd: folder }).sort()) {
      const group = /^(?:@[^/]+\/)?[^/]+/.exec(file.replace(/^[\d.]+\//, ''))?.[0] ?? file
      if (halfOf(group) !== half) continue
      const name = join(folder, file)
      const { size } = statSync(name)
      const total = (taken.get(group) ?? 0) + size
      if (size > MOST_FILE_BYTES || total > MOST_GROUP_BYTES) continue
      taken.set(group, total)
      yield { kind, name, text: readFileSync(name, 'utf8') }
    }
  }
  const name = half === 'tuning' ? 'package-lock.json' : 'node_modules/.package-lock.json'
  yield { kind: 'Manifests, lockfiles', name, text: readFileSync(name, 'utf8') }
  for (const argv of COMMANDS[half]) {
    yield { kind: 'Compiler, test and grep output', name: argv.join(' '), text: outputOf(argv) }
  }
}

function halfOf(group: string): Half {
  return createHash('sha256').update(group).digest().readUInt8() % 2 === 0 ? 'tuning' : 'held-out'
}

function pythonLibrary(): string {
  return dirname(outputOf(['/usr/bin/python3', '-c', 'import os; print(os.__file__)']) || '/none/x')
}

function outputOf([program = '', ...args]: string[]): string {
  const { output, error } = spawnSync(program, args, { encoding: 'utf8', maxBuffer: 1 << 28 })
  return error ? '' : output.join('')
}
