import { expect, test } from 'vitest'
import { action, createProject, workflow } from '../../support/project.js'

test('--exit-code passes on the status of the command that failed, unless an input has that name', async () => {
  const project = createProject({
    '.ops/fails.ts': action("command: 'exit 42'"),
    '.ops/killed.ts': action("command: 'kill -TERM $$'"),
    '.ops/needs.ts': action("needs: ['killed'], command: 'true'"),
    '.ops/flow.ts': workflow("steps: { one: { uses: 'fails' } }"),
    '.ops/calls.ts': action("calls: ['fails'], run: ({ runAction }) => runAction('fails')"),
    '.ops/throws.ts': action("run() { throw new Error('no') }"),
    '.ops/own.ts': action(`command: 'echo $INPUT_EXIT_CODE; exit 42',
      inputs: { exitCode: { type: 'integer', description: 'Its own' } }`),
  })
  const codeOf = async (line) => (await project.ops(['run', ...line.split(' ')])).code
  const expected = {
    fails: 1,
    '--exit-code fails': 42,
    'fails --exit-code=false': 1,
    'needs --exit-code': 143,
    'flow --exit-code': 42,
    'calls --exit-code': 42,
    'throws --exit-code': 1,
  }
  for (const [line, code] of Object.entries(expected)) expect(await codeOf(line), line).toBe(code)
  expect(await project.run('own', ['--exit-code', '7'])).toMatchObject({ code: 1, data: '7\n' })
})
