import { expect } from 'vitest'
import { review } from '../api/requests/support.js'
import { generatedProject, waitFor } from '../support/project.js'
import { DEPLOY, PASSWORD, PLAN } from './deploy.js'
import { answerApprovals, answerQuestions, dshIn, testWithDsh } from './dsh.js'
import { scriptedModel } from './model.js'

async function setUp() {
  const project = await generatedProject(DEPLOY)
  project.git('init', '-q', '-b', 'main')
  project.git('add', '-A')
  project.git('commit', '-qm', 'Reviewed')
  const model = await scriptedModel([['ops_deploy', { env: 'prod' }]])
  const dsh = dshIn(project, model)
  await dsh.ops(['harness', 'install'])
  return { project, model, dsh, result: () => JSON.parse(model.results()[0]) }
}

testWithDsh("a question in a run shows all its details, for a model's call and /ops", async () => {
  const { project, dsh, result } = await setUp()
  const { url, api, converse } = await dsh.web()
  const approvals = await answerApprovals(url, ['rejected', 'allowed-once'])
  const questions = await answerQuestions(url, 'Run')

  await converse()
  expect(result().error.code).toBe('DENIED')
  expect(['planned', 'applied'].map(project.exists)).toEqual([true, false])
  const { sessionId } = await converse()
  expect(result().data).toBe('applied with ***')
  expect(approvals[1]).toMatch(/env: "prod"\n[^]*Apply this plan\?\n\nDetails \(400 lines\):\n/)
  expect(approvals[1]).toContain(PLAN)

  const args = { agentId: sessionId, line: '/ops deploy --env prod', images: [] }
  expect((await api('commands/execute', { args })).result.text).toMatch(/applied with \*\*\*$/)
  expect(questions).toHaveLength(1)
  expect(questions[0].detail).toContain(`${PLAN}\n\`\`\`\``)
  expect(project.read('applied')).toBe('\n\n')
})

testWithDsh.for(['workspace-write', 'danger-full-access'])(
  'a headless model in the mode %s gets a request, and later its Result',
  async (DSH_PERMISSION_MODE) => {
    const { project, model, dsh, result } = await setUp()
    await dsh.headless([], { DSH_PERMISSION_MODE })
    const { code, requestId } = result().error
    expect([code, project.exists('planned')]).toEqual(['CONFIRMATION_REQUIRED', false])

    const terminal = await review(project, requestId)
    terminal.type('y', 'Enter')
    await waitFor(() => /Apply this plan\?\s+Approve\?/.test(terminal.screen()))
    terminal.type('y', 'Enter')
    expect(await terminal.exitCode()).toBe(0)
    await dsh.headless([], { DSH_PERMISSION_MODE })
    expect(result()).toMatchObject({ ok: true, data: 'applied with ***' })
    expect(project.read('applied')).toBe('\n')
    expect(JSON.stringify(model.requests)).not.toContain(PASSWORD)
  },
)
