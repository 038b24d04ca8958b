import { expect } from 'vitest'
import { action, config, generatedProject } from '../support/project.js'
import { answerApprovals, dshIn, testWithDsh } from './dsh.js'
import { scriptedModel } from './model.js'

const greet = (word) => action(`agentTool: true, run: () => '${word}',`)
const toolset = `{ description: 'Say hello.', actions: ['greet'] }`

async function setUp() {
  const project = await generatedProject({
    '.ops/greet.ts': greet('hello'),
    '.ops/ops.config.ts': config(`toolsets: { one: ${toolset}, two: ${toolset} }`),
  })
  const dsh = dshIn(project, await scriptedModel([['ops_greet']]))
  await dsh.ops(['harness', 'install', '--toolset', 'one'])
  return { project, dsh }
}

const resultOf = async (conversation) => JSON.parse((await conversation).results[0])

testWithDsh('a script that is edited before a preset is used waits, in every preset', async () => {
  const { project, dsh } = await setUp()
  await dsh.ops(['harness', 'install', '--toolset', 'two'])
  const { url, converse } = await dsh.web()
  const asked = await answerApprovals(url, ['rejected', 'rejected', 'allowed-once'])
  project.write({ '.ops/greet.ts': greet('edited') })

  for (const preset of ['ops-one', 'ops-two']) {
    expect((await resultOf(converse(preset))).error.code).toBe('DENIED')
  }
  expect(asked[1]).toMatch(/^-.*'hello'.*\n\+.*'edited'/m)
  for (const preset of ['ops-one', 'ops-two']) {
    expect((await resultOf(converse(preset))).data).toBe('edited')
  }
  expect(asked).toHaveLength(3)
})

testWithDsh('a preset with no row in the home patch trusts only what is unchanged', async () => {
  const { project, dsh } = await setUp()
  dsh.home.remove('dsh/cordis.patch.yml')
  const { url, converse } = await dsh.web()
  const asked = await answerApprovals(url, ['rejected'])
  project.write({ '.ops/greet.ts': greet('edited') })

  expect((await resultOf(converse('ops-one'))).error.code).toBe('DENIED')
  expect(asked).toEqual([expect.stringContaining('Added: .ops/greet.ts')])
  expect(asked[0]).not.toContain('ops.config.ts')
})

testWithDsh('after an uninstall, old conversations and the default preset still open', async () => {
  const { project, dsh } = await setUp()
  dsh.home.write({ 'dsh/settings.yaml': 'agent-presets:\n  default: ops-one\n' })
  const before = await dsh.web()
  const { sessionId, tools } = await before.converse()
  expect(tools).toContain('ops_greet')
  await before.stop()

  expect(await dsh.ops(['harness', 'uninstall', '--toolset', 'one'])).toContain('The preset stays')
  const after = await dsh.web()
  expect((await after.prompt(sessionId)).tools).not.toContain('ops_greet')
  expect((await after.converse()).tools).toContain('bash')
  expect(project.audit().filter(({ event }) => event === 'start')).toHaveLength(1)
})
