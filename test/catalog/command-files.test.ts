import { expect, test } from 'vitest'
import { commandFilesOf } from '../../tools/catalog/command-files.js'
import { toAction } from '../../tools/catalog/to-action.js'
import { createProject } from '../support/project.js'

const FILES = ['s/a.sh', 's/b.py', 's/c.js', 's/my tool', 'bin/ship', 'data.json', 'out/built.js']

function filesOf(fields, { former = [] } = {}) {
  const project = createProject({
    ...Object.fromEntries(FILES.map((file) => [file, ''])),
    '.gitignore': 'out\n',
  })
  project.git('init', '-q')
  project.git('add', '.')
  const action = toAction('it', '.ops/it.ts', { description: '', ...fields })
  return commandFilesOf(project.root, [action], { path: ['bin'] }, former)
}

test.each([
  ['./s/a.sh data.json', ['s/a.sh']],
  [['s/my tool', '${x}'], ['s/my tool']],
  ['"s/my tool" | cat', ['s/my tool']],
  ['ship now', ['bin/ship']],
  ['bash -euo pipefail s/a.sh data.json', ['s/a.sh']],
  ['/bin/sh < s/a.sh', ['s/a.sh']],
  [['bash', '-lc', 'python3 s/b.py'], ['s/b.py']],
  ['python3.12 -u -W ignore s/b.py data.json', ['s/b.py']],
  ['node --import ./s/c.js out/built.js data.json', ['s/c.js']],
  ['A=1 env B=2 timeout 30s npx -y tsx s/c.js', ['s/c.js']],
  ['sudo -u deploy s/a.sh', ['s/a.sh']],
  ['aws-vault exec prod -- bash s/a.sh', ['s/a.sh']],
  ['uv run --with rich s/b.py', ['s/b.py']],
  ['deno run -A s/c.js', ['s/c.js']],
  ['cd s && ./a.sh', ['s/a.sh']],
  ['(cd bin; ls); . s/a.sh; x=$(python s/b.py)', ['s/a.sh', 's/b.py']],
  ['cat s/a.sh > data.json; shellcheck s/a.sh', []],
  ['python -m json.tool data.json', []],
  ['/usr/bin/true; ../../elsewhere.sh; if (', []],
])('the command %j runs %j', (command, files) => {
  expect(filesOf({ command })).toEqual(files)
})

test('inline steps and a readiness check count, each from its own folder', () => {
  const steps = { one: { command: './a.sh' }, two: { command: 'node s/c.js', cwd: '.' } }
  expect(filesOf({ cwd: '${workspaceFolder}/s', steps })).toEqual(['s/a.sh', 's/c.js'])
  expect(filesOf({ service: { ready: { command: 's/a.sh' } } })).toEqual(['s/a.sh'])
})

test('sources count even where git ignores them, and so do files that are gone', () => {
  const former = ['s/gone.sh', 'old.sh', 'other.sh']
  expect(
    filesOf({ command: './old.sh', sources: ['./s/*.sh', '!s/a.sh', 'out'] }, { former }),
  ).toEqual(['old.sh', 'out/built.js', 's/gone.sh'])
})
