import { dirname, join } from 'node:path'
import { expect, test } from 'vitest'
import { action, generatedProject, opsBin, workflow } from '../../support/project.js'
import { typeErrors } from '../../support/type-check.js'

const TO =
  "inputs: { to: { type: 'path', outside: true, positional: true, description: 'Where to' } }"

test('only a person can give a path outside the repository', async () => {
  const project = await generatedProject({
    'sub/file': '',
    '.ops/save.ts': action(
      `agentTool: true, aliases: ['s'], cwd: 'sub', ${TO}, run: ({ inputs }) => inputs.to`,
    ),
    '.ops/strict.ts': action(`${TO.replace('outside: true,', '')}, command: 'true'`),
    '.ops/step.ts': workflow(
      "agentTool: true, steps: { a: { uses: 'save', with: { to: '../x' } } }",
    ),
    '.ops/calls.ts': action(
      "agentTool: true, calls: ['save'], run: ({ runAction }) => runAction('save', { to: '../x' })",
    ),
    '.ops/nested.ts': action(
      `agentTool: true, command: ['node', '${opsBin}', 'run', 'save', '--to=../x']`,
    ),
  })
  expect(typeErrors(project)).toEqual({})
  const outside = join(dirname(project.root), 'x')
  expect((await project.run('save', ['--to=../../x'], { cwd: 'sub' })).data).toBe(outside)
  expect((await project.run('save', ['--to=sub/file'])).data).toBe('file')
  expect((await project.run('strict', ['--to=../x'])).error?.code).toBe('INVALID_INPUT')
  const indirect = ['step', 'calls', 'nested']
  for (const result of await Promise.all(indirect.map((id) => project.run(id)))) {
    expect(JSON.stringify(result.data)).toContain(outside)
  }

  const refusals = await Promise.all([
    project.call('save', { to: '../x' }),
    project.run('save', ['--to=../x'], { env: { OPS_SESSION: 'one' } }),
    ...indirect.map((id) => project.call(id)),
  ])
  for (const { ok, error, logs } of refusals) {
    expect([ok, error?.message + logs]).toEqual([false, expect.stringContaining('Only a person')])
  }
})
