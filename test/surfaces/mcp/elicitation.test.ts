import { describe, expect, test } from 'vitest'
import { action, generatedProject } from '../../support/project.js'
import { connect, GENERATIONS } from './clients.js'

const deploy =
  action(`agentTool: true, confirm: { question: 'Really ship?', when: { env: ['prod'] } },
  inputs: { env: { type: 'string', description: 'Where', required: true } },
  command: 'echo "$INPUT_ENV" >> shipped'`)

describe.each(GENERATIONS)('the %s client', (generation) => {
  test('approves only by an explicit yes, and denies only by an explicit no', async () => {
    const project = await generatedProject({ '.ops/deploy.ts': deploy })
    let response
    const { call, seen } = await connect(generation, project, { answer: () => response })

    for (const [given, code] of [
      [{ action: 'accept', content: { approve: true } }, undefined],
      [{ action: 'decline' }, 'DENIED'],
      [{ action: 'accept', content: { approve: false } }, 'DENIED'],
      [{ action: 'accept', content: {} }, 'CONFIRMATION_REQUIRED'],
      [{ action: 'accept', content: { approve: 'no' } }, 'CONFIRMATION_REQUIRED'],
      [{ action: 'cancel' }, 'CONFIRMATION_REQUIRED'],
    ]) {
      response = given
      project.write({ shipped: '' })
      const { error } = await call('deploy', { env: 'prod' })
      expect(error?.code).toBe(code)
      expect(Boolean(error?.requestId)).toBe(code === 'CONFIRMATION_REQUIRED')
      if (code) expect(error.message).toContain('.ops/ops run deploy --env=prod')
      expect(project.read('shipped')).toBe(code ? '' : 'prod\n')
    }
    expect(seen.questions[0]).toMatch(/env: "prod"\nReally ship\?/)
    expect(project.audit()[0]).toMatchObject({ caller: 'agent', approvedBy: 'elicitation' })
  })

  test('is given the command for a person when it offers no elicitation', async () => {
    const project = await generatedProject({ '.ops/deploy.ts': deploy })
    const { call } = await connect(generation, project)
    expect((await call('deploy', { env: 'prod' })).error).toMatchObject({
      code: 'CONFIRMATION_REQUIRED',
      message: expect.stringContaining('.ops/ops run deploy --env=prod'),
    })
    expect(project.exists('shipped')).toBe(false)
  })

  test("is shown a script's details whole; without elicitation the call is a request", async () => {
    const plan = '+ one more line\n'.repeat(20_000)
    const project = await generatedProject({
      plan,
      '.ops/apply.ts': action(`agentTool: true, confirm: { inRun: true },
        async run({ $, confirm }) {
          await confirm({ question: 'Apply?', details: await $\`echo >> planned; cat plan\`.quiet() })
        }`),
    })
    const { error } = await (await connect(generation, project)).call('apply')
    expect(error).toMatchObject({ code: 'CONFIRMATION_REQUIRED', requestId: expect.any(String) })
    expect(project.exists('planned')).toBe(false)

    const answer = () => ({ action: 'accept', content: { approve: true } })
    const { call, seen } = await connect(generation, project, { answer })
    expect((await call('apply')).error).toBeNull()
    expect(
      seen.questions.map((text) => text.endsWith(`Apply?\n\nDetails (20000 lines):\n${plan}`)),
    ).toEqual([true])
    expect(project.read('planned')).toBe('\n')
  })

  test('answers each question of one call, and nothing runs twice', async () => {
    const release = action(`agentTool: true, confirm: 'Begin?', calls: ['deploy'],
      async run({ $, runAction }) {
        await $\`echo built >> shipped\`
        await runAction('deploy', { env: 'prod' })
      }`)
    const project = await generatedProject({ '.ops/deploy.ts': deploy, '.ops/release.ts': release })
    const answer = () => ({ action: 'accept', content: { approve: true } })
    const { call, seen } = await connect(generation, project, { answer })
    project.write({ '.ops/release.ts': release.replace('built', 'rebuilt') })

    expect((await call('release')).error).toBeNull()
    expect(seen.questions).toEqual(
      ['.ops/release.ts', 'Begin?', 'Really ship?'].map((text) => expect.stringContaining(text)),
    )
    expect(project.read('shipped')).toBe('rebuilt\nprod\n')
  })
})

test('a client that fills in the defaults of the form approves nothing', async () => {
  const project = await generatedProject({ '.ops/deploy.ts': deploy })
  const answer = ({ requestedSchema }) => ({
    action: 'accept',
    content: { approve: requestedSchema.properties.approve.default },
  })
  const { call } = await connect('v1', project, { answer })
  expect((await call('deploy', { env: 'prod' })).error.code).toBe('DENIED')
})

test("the marker of an agent's shell does not stop a server's own question", async () => {
  const project = await generatedProject({ '.ops/deploy.ts': deploy })
  const answer = () => ({ action: 'accept', content: { approve: true } })
  const { call } = await connect('v1', project, { answer, launch: { env: { GEMINI_CLI: '1' } } })
  expect((await call('deploy', { env: 'prod' })).ok).toBe(true)
})

test('--trust-worktree runs an edited script unasked', async () => {
  const project = await generatedProject({
    '.ops/say.ts': action(`agentTool: true, run: () => 'old'`),
  })
  const { call } = await connect('v1', project, { flags: ['--trust-worktree'] })
  project.write({ '.ops/say.ts': action(`agentTool: true, run: () => 'new'`) })
  expect((await call('say')).data).toBe('new')
})
