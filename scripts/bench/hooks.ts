import { execFileSync } from 'node:child_process'
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { shellWord } from '../../tools/generate/shell.js'
import { command, compare, type Suite } from './measure.js'
import { peer } from './peers.js'
import { INSTALLED, manyScripts, NPM_RUN, OPS, scratch, script } from './scratch.js'

const FILES =
  "inputs: { files: { type: 'path', list: true, required: true, description: 'Files' } }"
const GIT = ['git', '-c', 'user.name=bench', '-c', 'user.email=bench@example.com']
const COMMIT = [...GIT, 'commit', '--quiet', '--message=change']
const env = { GIT_CONFIG_GLOBAL: '/dev/null', GIT_CONFIG_NOSYSTEM: '1' }

export const hooks: Suite = async function* () {
  const root = scratch({
    ...manyScripts(20),
    '.gitignore': 'node_modules\n',
    '.ops/check.ts': script(`${FILES}, command: ['true', '\${files}']`),
    '.ops/pre-commit.ts': script(
      `on: { gitHook: 'pre-commit' }, steps: {
        format: { uses: 'check', staged: { files: '**/*.py' }, fix: true },
        lint: { uses: 'check', staged: { files: '**/*.py' }, needs: ['format'] },
      }`,
      'defineWorkflow',
    ),
  })
  mkdirSync(join(root, 'node_modules'))
  symlinkSync(INSTALLED, join(root, 'node_modules/ops-as-code'))
  const setUp = [
    [...GIT, 'init'],
    [...OPS, 'gen'],
    [...GIT, 'add', '.'],
    COMMIT,
    [...OPS, 'hooks', 'install'],
  ]
  for (const argv of setUp) command(root, argv, { env })()

  yield await compare({
    work: 'git commit, no staged file matches, among 22 scripts',
    ours: commitOf(root, ['notes.txt']),
    against: NPM_RUN,
    target: 1.2,
  })
  for (const { name, files, hook, target } of hookRunners()) {
    const theirs = scratch(files)
    for (const argv of [[...GIT, 'init'], [...GIT, 'add', '.'], COMMIT])
      command(theirs, argv, { env })()
    writeFileSync(join(theirs, '.git/hooks/pre-commit'), `#!/bin/sh\nexec ${hook}\n`, {
      mode: 0o755,
    })
    yield await compare({
      work: 'git commit, one partly staged file, two steps',
      ours: commitOf(root, ['one.py']),
      against: [name, commitOf(theirs, ['one.py'])],
      target,
      rounds: 45,
    })
  }
  yield await compare({
    work: 'git commit, 5,000 staged files, two steps',
    ours: commitOf(
      root,
      Array.from({ length: 5000 }, (_, index) => `file-${index}.py`),
    ),
    against: NPM_RUN,
    rounds: 3,
  })
}

interface HookRunner {
  name: string
  files: Record<string, string>
  hook: string
  target?: number
}

/** The same two steps. Each program is started directly, with no npx or husky before it. */
function hookRunners(): HookRunner[] {
  const job = { glob: '*.py', run: 'true {staged_files}' }
  const lefthook = { 'pre-commit': { piped: true, jobs: [{ ...job, stage_fixed: true }, job] } }
  return [
    {
      name: 'lint-staged',
      files: { '.lintstagedrc.json': JSON.stringify({ '*.py': ['true', 'true'] }) },
      hook: shellWord(resolve('node_modules/.bin/lint-staged')),
      target: 0.45,
    },
    {
      name: 'lefthook',
      files: { 'lefthook.json': JSON.stringify(lefthook) },
      hook: `${shellWord(peer('lefthook'))} run --no-auto-install pre-commit`,
    },
  ]
}

let edits = 0

/** The first of the files is partly staged. */
function commitOf(root: string, names: string[]): () => number {
  return command(root, COMMIT, {
    env,
    prepare() {
      for (const name of names) writeFileSync(join(root, name), `${edits++}\n`)
      execFileSync('git', ['add', '.'], { cwd: root })
      writeFileSync(join(root, names[0]!), 'not staged\n')
    },
  })
}
