import { expect, test } from 'vitest'
import { action, createProject, opsBin, start, workflow } from '../../support/project.js'

const stepsUsing = (id, count) =>
  workflow(`steps: { ${Array.from({ length: count }, (_, n) => `s${n}: { uses: '${id}' }`)} }`)

test('wide and nested workflows stay within the limit on open files, and say that steps wait', async () => {
  const project = createProject({
    '.ops/one.ts': action("command: 'printf x >> runs'"),
    '.ops/some.ts': stepsUsing('one', 4),
    '.ops/all.ts': stepsUsing('some', 40),
  })
  const args = ['-c', 'ulimit -n 256 && exec "$@"', '-', process.execPath, opsBin, 'run', 'all']
  const { code, stderr } = await start('bash', args, { cwd: project.root }).done
  expect([code, project.read('runs').length]).toEqual([0, 160])
  expect(stderr).toContain('some steps wait')
})

test('so do the calls that a script makes all at once', async () => {
  const project = createProject({
    '.ops/one.ts': action("command: 'printf x >> runs'"),
    '.ops/all.ts': action(`calls: ['one'],
      run: ({ runAction }) => Promise.all(Array.from({ length: 120 }, () => runAction('one')))`),
  })
  const args = ['-c', 'ulimit -n 256 && exec "$@"', '-', process.execPath, opsBin, 'run', 'all']
  const { code } = await start('bash', args, { cwd: project.root }).done
  expect([code, project.read('runs').length]).toEqual([0, 120])
})
