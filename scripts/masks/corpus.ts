// Ordinary text from what is installed. Each mask in it counts as false, even on an example's password.
import { spawnSync } from 'node:child_process'
import { existsSync, readFileSync, statSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { globSync } from 'tinyglobby'

export type Part = 'tuning' | 'held-out'

export interface Sample {
  kind: string
  name: string
  text: string
}

const MOST_FILE_BYTES = 300_000
/** So that no one package makes up the corpus. */
const MOST_GROUP_BYTES = 400_000

const NPM = outputOf(['npm', 'root', '--global']).trim()
const PYTHON = dirname(
  outputOf(['/usr/bin/python3', '-c', 'import os; print(os.__file__)']) || '/none/x',
)

const FILES: Record<Part, { kind: string; folder: string; glob: string }[]> = {
  tuning: [
    ...packagesIn('node_modules'),
    { kind: 'Python, C, Perl', folder: PYTHON, glob: '**/*.py' },
    { kind: 'Python, C, Perl', folder: '/usr/include', glob: '**/*.h' },
    { kind: 'Python, C, Perl', folder: '/usr/share/perl', glob: '**/*.pm' },
    { kind: 'Manifests, lockfiles', folder: '.', glob: 'package-lock.json' },
  ],
  'held-out': [
    ...packagesIn(join(NPM, 'npm/node_modules')),
    { kind: 'Python, C, Perl', folder: '/usr/lib/python3/dist-packages', glob: '**/*.py' },
    { kind: 'Python, C, Perl', folder: '/usr/share/perl5', glob: '**/*.pm' },
  ],
}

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
const COMMANDS: Record<Part, string[][]> = {
  tuning: [
    [...TSC, 'node_modules/acorn/dist/acorn.mjs'],
    [...VITEST, 'test/generate/quoting.test.ts'],
    [...GREP, 'node_modules/yaml/dist', 'node_modules/eslint/lib'],
    ['npm', 'ls', '--all', '--json', '--long'],
  ],
  'held-out': [
    [...TSC, join(NPM, 'npm/node_modules/postcss-selector-parser/dist/parser.js')],
    [...VITEST, 'test/generate/markdown.test.ts'],
    [...GREP, join(NPM, 'npm/lib')],
  ],
}

/** The two parts share no folder, since the files of a package resemble each other. */
export function* corpus(part: Part): Generator<Sample> {
  for (const { kind, folder, glob } of FILES[part]) {
    if (!existsSync(folder)) continue
    const taken = new Map<string, number>()
    for (const file of globSync(glob, { cwd: folder }).sort()) {
      const group = /^(?:@[^/]+\/)?[^/]+/.exec(file.replace(/^[\d.]+\//, ''))?.[0] ?? file
      const name = join(folder, file)
      const { size } = statSync(name)
      const total = (taken.get(group) ?? 0) + size
      if (size > MOST_FILE_BYTES || total > MOST_GROUP_BYTES) continue
      taken.set(group, total)
      yield { kind, name, text: readFileSync(name, 'utf8') }
    }
  }
  for (const argv of COMMANDS[part]) {
    yield { kind: 'Compiler, test and grep output', name: argv.join(' '), text: outputOf(argv) }
  }
}

function packagesIn(folder: string): { kind: string; folder: string; glob: string }[] {
  return [
    { kind: 'JavaScript, TypeScript', folder, glob: '**/*.{js,cjs,mjs,ts}' },
    { kind: 'Manuals', folder, glob: '**/*.md' },
    { kind: 'Manifests, lockfiles', folder, glob: '**/{package.json,*.lock,*.yml}' },
  ]
}

function outputOf([program = '', ...args]: string[]): string {
  const { output, error } = spawnSync(program, args, { encoding: 'utf8', maxBuffer: 1 << 28 })
  return error ? '' : output.join('')
}
