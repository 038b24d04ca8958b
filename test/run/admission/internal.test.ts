import { expect, test } from 'vitest'
import { action, generatedProject, opsBin, workflow } from '../../support/project.js'

test('an internal action is started only by another action, and is offered nowhere', async () => {
  const project = await generatedProject({
    'README.md': '<!-- ops:start -->\n<!-- ops:end -->\n',
    '.ops/helper.ts': action("internal: true, agentTool: true, command: 'echo helped >> log'"),
    '.ops/flow.ts': workflow("agentTool: true, steps: { one: { uses: 'helper' } }"),
    '.ops/needy.ts': action("needs: ['helper'], command: 'true'"),
    '.ops/caller.ts': action("calls: ['helper'], run: ({ runAction }) => runAction('helper')"),
    '.ops/nested.ts': action(`command: ['node', '${opsBin}', 'run', 'helper']`),
  })
  const refused = { code: 'DENIED', message: expect.stringContaining('helper is internal') }
  expect((await project.run('helper')).error).toMatchObject(refused)
  expect((await project.call('helper')).error).toMatchObject(refused)
  expect((await project.run('nested')).logs).toContain('helper is internal')
  expect((await project.run('helpr')).error?.message).not.toContain('"helper"')
  expect(project.exists('log')).toBe(false)

  await Promise.all([project.call('flow'), project.run('needy'), project.run('caller')])
  expect(project.read('log')).toBe('helped\n'.repeat(3))

  await project.ops(['vscode', 'install'])
  const commands = [['list'], ['tools'], ['__complete', 'bash', 'ops show ', '']]
  const offers = [
    ...(await Promise.all(commands.map(async (args) => (await project.ops(args)).stdout))),
    ...['README.md', '.ops/generated/panel.json', '.vscode/tasks.json'].map(project.read),
  ]
  for (const offer of offers) {
    expect(offer).toContain('flow')
    expect(offer).not.toContain('helper')
  }
  expect(project.read('.ops/README.md')).not.toMatch(/#+ Helper|(run|ops) helper/)
  expect(project.exists('.ops/generated/tools/helper.json')).toBe(false)
})
