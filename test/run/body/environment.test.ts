import { chmodSync } from 'node:fs'
import { expect, test } from 'vitest'
import { action, createProject, opsBin, start } from '../../support/project.js'

test('every node_modules/.bin from cwd upward is on PATH, the nearest first', async () => {
  const tools = { 'a/b': 'near', a: 'near far', '.ops': 'own', '..': 'own above' }
  const project = createProject({
    'a/b/c/file': '',
    '.ops/it.ts': action("cwd: 'a/b/c', command: 'near; far; own; above', outputFormat: 'lines'"),
  })
  for (const [folder, names] of Object.entries(tools)) {
    for (const file of names.split(' ').map((name) => `${folder}/node_modules/.bin/${name}`)) {
      project.write({ [file]: `#!/bin/sh\necho ${folder}\n` })
      chmodSync(project.path(file), 0o755)
    }
  }
  expect((await project.run('it')).data).toEqual(['a/b', 'a', '.ops', '..'])
})

test('INIT_CWD is where the command was typed, whatever started ops', async () => {
  const project = createProject({
    'docs/file': '',
    'package.json': JSON.stringify({ scripts: { it: `node ${opsBin} run it` } }),
    '.ops/it.ts': action("cwd: '${env:INIT_CWD}', command: 'echo $INIT_CWD; pwd'"),
    '.ops/outer.ts': action(`command: 'node ${opsBin} run it'`),
  })
  project.install()
  await project.ops(['gen'])
  const cwd = project.path('docs')
  const runs = await Promise.all([
    start('../.ops/ops', ['run', 'it'], { cwd, env: { INIT_CWD: project.root } }).done,
    start('npm', ['run', '-s', 'it'], { cwd }).done,
    project.ops(['run', 'outer'], { cwd: 'docs' }),
  ])
  expect(runs.map(({ stdout }) => stdout)).toEqual(runs.map(() => `${cwd}\n${cwd}\n`))
})
