import { expect, test } from 'vitest'
import { HOSTILE, imported } from './support.js'

test('placeholders become inputs, and only what the source offers to agents is a tool', async () => {
  const actions = [
    {
      id: 'greet',
      description: 'Greets someone, as often as you like. Returns the arguments.',
      command: 'argv "to ${who}" ${times} ${title} ${HOME}',
      args: [
        { name: 'who', required: true },
        { name: 'times', type: 'int', default: '2' },
        { name: 'title' },
      ],
      agentTool: true,
      timeout: 5000,
    },
    { id: 'plain', command: ['argv', '${word}', 'a b'], icon: 'star' },
    { id: 'wipe', command: 'true', requiresApproval: true },
    { id: 'typo', command: 'true', confrim: true },
    { id: 'wrong', command: 'true', timeout: 'soon' },
  ]
  const project = await imported({ '.harness-actions.json': JSON.stringify({ actions }) })
  const tools = project.ids.filter((id) => project.action(id).agentTool)
  expect([project.ids, tools]).toEqual([['greet', 'plain', 'wipe'], ['greet']])
  expect(project.reasons).toEqual({
    typo: expect.stringContaining('Did you mean "confirm"'),
    wrong: expect.stringContaining('timeout'),
  })
  expect(project.report.changed.map(({ reason }) => reason)).toEqual([
    expect.stringContaining('${word} is not among its "args"'),
    expect.stringContaining('"icon" is left out'),
    expect.stringContaining('confirm: true'),
  ])

  const { data } = await project.call('greet', { who: HOSTILE }, { env: { HOME: '/home/x' } })
  expect(JSON.parse(data)).toEqual([`to ${HOSTILE}`, '2', '/home/x'])
  expect(await project.argv('plain', [`--word=${HOSTILE}`])).toEqual([HOSTILE, 'a b'])
  expect((await project.run('wipe')).error.code).toBe('CONFIRMATION_REQUIRED')
  expect(project.exists('pwned')).toBe(false)
})

test('an input that the command reads as code is limited, or else no agent gets it', async () => {
  const tool = (command, args) => ({ command, args, agentTool: true })
  const actions = {
    remote: tool('ssh host "ls ${folder}"', { folder: { required: true } }),
    piped: tool('echo ${file} | bash', { file: { type: 'path', required: true } }),
  }
  const { action } = await imported({ 'actions.json': JSON.stringify({ actions }) })
  expect(action('remote')).toMatchObject({
    agentTool: true,
    args: [{ pattern: expect.any(String) }],
  })
  expect(action('piped').agentTool).toBe(false)
})

test('aliases are left out and reported, since they could clash', async () => {
  const actions = [
    { id: 'one', command: 'true', aliases: ['two'] },
    { id: 'two', command: 'true' },
  ]
  const project = await imported({ '.harness-actions.json': JSON.stringify({ actions }) })
  expect([project.ids, project.action('one').aliases]).toEqual([['one', 'two'], undefined])
  expect(project.report.changed[0].reason).toContain('"aliases" is left out')
})
