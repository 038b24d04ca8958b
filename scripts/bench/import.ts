import { rmSync } from 'node:fs'
import { delimiter, dirname, join } from 'node:path'
import { command, compare, type Row, type Suite } from './measure.js'
import { peer } from './peers.js'
import { OPS, scratch } from './scratch.js'

export const importing: Suite = async function* () {
  const scripts = Array.from(
    { length: 500 },
    (_, index) => [`job:${index}`, `echo ${index}`] as const,
  )
  const root = scratch({ 'package.json': JSON.stringify({ scripts: Object.fromEntries(scripts) }) })
  yield await againstGen('ops import, 500 package scripts', root)
}

export const importingTasks: Suite = async function* () {
  const tasks = (write: (index: number) => string): string =>
    Array.from({ length: 125 }, (_, index) => `${write(index)}\n`).join('')
  const root = scratch({
    Makefile: tasks((index) => `make-${index}: ## Job ${index}\n\techo ${index}`),
    justfile: tasks((index) => `# Job ${index}\njust-${index} word="a":\n  echo {{word}}`),
    'Taskfile.yml': `version: '3'\ntasks:\n${tasks(
      (index) => `  task-${index}: { requires: { vars: [WORD] }, cmd: 'echo {{.WORD}}' }`,
    )}`,
    'mise.toml': tasks(
      (index) => `[tasks.mise-${index}]\nusage = 'arg "<word>"'\nrun = 'echo "$usage_word"'`,
    ),
  })
  const PATH = [dirname(peer('just')), process.env.PATH].join(delimiter)
  yield await againstGen('ops import, 500 tasks of make, just, Task and mise', root, { PATH })
}

function againstGen(work: string, root: string, env: Record<string, string> = {}): Promise<Row> {
  const without = (verb: string, ...paths: string[]): (() => number) =>
    command(root, [...OPS, verb], {
      prepare() {
        for (const path of paths) rmSync(join(root, path), { recursive: true, force: true })
      },
      env: { ...env, TSX_DISABLE_CACHE: '1' },
    })
  return compare({
    work,
    ours: without('import', '.ops', 'README.md'),
    against: [
      'cold ops gen of the result',
      without('gen', '.ops/.state', '.ops/generated', '.ops/README.md', 'README.md'),
    ],
    target: 2,
    rounds: 5,
  })
}
