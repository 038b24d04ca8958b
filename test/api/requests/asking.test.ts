import { expect, test, vi } from 'vitest'
import { openOps } from '../../../tools/api/open-ops.js'
import { action, config, workflow } from '../../support/project.js'
import { ask, committedProject, fileOf, minutesLater, SHIP, waiting } from './support.js'

test('a call that no one can approve becomes one request, in any conversation', async () => {
  const project = await committedProject()
  const { code, error, runId } = await project.call('deploy')
  expect([code, error.code, error.requestId]).toEqual([3, 'CONFIRMATION_REQUIRED', runId])
  expect(error.message).toContain(`ask a person to run ".ops/ops approve ${runId}"`)
  const [sentence, ...command] = error.message.split('\n')
  expect([sentence.includes('. '), command]).toEqual([false, ['  .ops/ops run deploy']])

  const again = await project.call(
    'deploy',
    { note: 'v1', _why: 'x' },
    { env: { OPS_SESSION: 'b' } },
  )
  expect(again.error.requestId).toBe(runId)
  const other = await ask(project, { note: 'v2' })
  expect((await waiting(project)).sort()).toEqual([runId, other].sort())
  expect((await project.ops(['approvals'])).stdout).toMatch(
    `${other}  deploy  write   60 min  {"note":"v2"}`,
  )
  expect(project.exists('shipped')).toBe(false)
})

test('a missing secret keeps its code, and is a request only where a person must approve', async () => {
  const fields = `agentTool: true, secrets: ['DB_PASSWORD'], command: 'true'`
  const project = await committedProject({
    '.ops/migrate.ts': action(`${fields}, confirm: true`),
    '.ops/query.ts': action(fields),
  })
  expect(await project.call('migrate')).toMatchObject({
    code: 2,
    error: {
      code: 'MISSING_SECRET',
      requestId: expect.any(String),
      message: expect.stringContaining(
        "migrate needs a person's approval and their DB_PASSWORD, so",
      ),
    },
  })
  expect((await project.call('query')).error).not.toHaveProperty('requestId')
})

test('a refusal by the gate, of bad inputs or of another caller is no request', async () => {
  const project = await committedProject({
    '.ops/wipe.ts': action(`confirm: true, command: 'true'`),
  })
  const errors = [
    await project.call('wipe'),
    await project.call('deploy', { nope: 1 }),
    await project.run('deploy'),
  ].map(({ error }) => error)
  expect(errors.map(({ code }) => code)).toEqual([
    'DENIED',
    'INVALID_INPUT',
    'CONFIRMATION_REQUIRED',
  ])
  for (const error of errors) expect(error).not.toHaveProperty('requestId')
  expect((await project.ops(['approvals'])).stdout).toBe('No request waits.\n')
})

test('calls that come at once share one request', async () => {
  const project = await committedProject()
  const ids = await Promise.all([1, 2, 3, 4].map(() => ask(project)))
  expect(new Set(ids).size).toBe(1)
  expect(await waiting(project)).toHaveLength(1)
})

test('a denial reaches the agent with its reason, until the code changes', async () => {
  const project = await committedProject()
  const id = await ask(project)
  expect((await project.ops(['deny', id.slice(-8), 'not', 'on', 'a', 'Friday'])).code).toBe(0)
  for (let repeat = 0; repeat < 2; repeat++) {
    expect((await project.call('deploy')).error).toMatchObject({
      code: 'DENIED',
      message: expect.stringMatching(/Their reason: not on a Friday$/),
    })
  }
  expect(await waiting(project)).toEqual([])
  expect((await project.ops(['deny', id])).stderr).toContain('has been denied')
  expect(project.audit()[1]).toMatchObject({
    requestId: id,
    deniedBy: 'terminal',
    reason: 'not on a Friday',
  })

  project.write({ 'scripts/ship.sh': `${SHIP}# mended\n` })
  expect(await ask(project)).not.toBe(id)
})

test("an agent's shell denies nothing, and an unknown id is named", async () => {
  const project = await committedProject()
  const id = await ask(project)
  const byAgent = await project.ops(['deny', id], { env: { GEMINI_CLI: '1' } })
  expect(byAgent).toMatchObject({ code: 3, stderr: expect.stringContaining('GEMINI_CLI') })
  const unknown = await project.ops(['deny', '../audit'])
  expect(unknown).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('no request "../audit"'),
  })
  expect(await waiting(project)).toEqual([id])
})

test('a request is void after an hour', async () => {
  const project = await committedProject()
  const id = await ask(project)
  const callAfter = async (minutes: number) =>
    (await project.call('deploy', {}, { env: minutesLater(project, minutes) })).error.requestId
  expect(await callAfter(59)).toBe(id)
  const late = await project.ops(['approvals', '--json'], { env: minutesLater(project, 61) })
  expect(JSON.parse(late.stdout)).toEqual([])
  expect(await callAfter(61)).not.toBe(id)
})

test(
  'past 20 requests a refusal names the limit, and those that wait stay',
  { timeout: 120_000 },
  async () => {
    const project = await committedProject()
    const ops = openOps({ root: project.root })
    const errors = []
    for (let n = 0; n <= 20; n++) errors.push((await ops.invoke('deploy', { note: `n${n}` })).error)
    expect(errors.filter(({ requestId }) => requestId)).toHaveLength(20)
    expect(errors[20]).toMatchObject({
      code: 'CONFIRMATION_REQUIRED',
      message: expect.stringContaining('20 wait already'),
    })
    expect((await ops.invoke('deploy', { note: 'n0' })).error.requestId).toBe(errors[0].requestId)
  },
)

test('the value of a secret is not stored', async () => {
  const project = await committedProject()
  const env = { DEPLOY_TOKEN: 'k3v9-q8w7-zz41' }
  const { error } = await project.call('deploy', { note: `use ${env.DEPLOY_TOKEN}` }, { env })
  expect(error.message).toContain('an input holds the value of a secret')
  expect(project.exists('.ops/.state/requests')).toBe(false)
})

test("no stored answer makes the agent's own process run it", async () => {
  const project = await committedProject()
  for (const status of ['running', 'ran', 'closed', 'approved']) {
    const file = fileOf(project, await ask(project, { note: status }))
    const answer = { status, at: new Date().toISOString(), lifeline: 'x', by: 'terminal' }
    project.write({ [file]: JSON.stringify({ ...(project.readJson(file) as object), answer }) })
    expect((await project.call('deploy', { note: status })).ok).toBe(false)
  }
  expect(project.exists('shipped')).toBe(false)
})

test("a yes in the agent's own program takes the place of its request", async () => {
  const project = await committedProject()
  const { error } = await openOps({ root: project.root }).invoke('deploy')
  expect(await waiting(project)).toEqual([error.requestId])
  expect((await openOps({ root: project.root, approve: () => true }).invoke('deploy')).ok).toBe(
    true,
  )
  expect(await waiting(project)).toEqual([])
})

test('where a yes in the conversation lacks the credentials, one request waits', async () => {
  const project = await committedProject({
    '.ops/ops.config.ts': config(`secretSources: { DEPLOY_TOKEN: 'exit 1' }`),
  })
  const approve = vi.fn(() => true)
  const ops = openOps({ root: project.root, approve })
  const { error } = await ops.invoke('deploy')
  expect(await waiting(project)).toEqual([error.requestId])
  expect((await ops.invoke('deploy')).error.requestId).toBe(error.requestId)
  expect(approve).toHaveBeenCalledOnce()
})

test('a request of a linked work tree is traced to it', async () => {
  const project = await committedProject()
  const id = await ask(project)
  project.git('worktree', 'add', '-q', '../linked')
  const { code, stderr } = await project.ops(['deny', id], { cwd: '../linked' })
  expect([code, stderr]).toEqual([2, expect.stringContaining(`Answer it there: ${project.root}\n`)])
})

test('a question halfway through a workflow makes a request, and a repeat runs no step again', async () => {
  const project = await committedProject({
    '.ops/release.ts': workflow(`agentTool: true, steps: {
      build: { command: 'echo built >> shipped' },
      push: { needs: ['build'], confirm: 'Push?', command: 'echo pushed >> shipped' } }`),
  })
  const { message, requestId: id } = (await project.call('release')).error
  expect(message).toMatch(
    /^The step push failed\. [^\n]* can be asked here\.\nrelease needs[^\n]*\n {2}\.ops\/ops run release$/,
  )
  expect(await ask(project, {}, 'release')).toBe(id)
  expect((await openOps({ root: project.root }).invoke('release')).error.requestId).toBe(id)
  expect(project.read('shipped')).toBe('built\n')
})

test('actions named like the commands still run', async () => {
  const ids = ['approve', 'deny', 'approvals']
  const files = ids.map((id) => [`.ops/${id}.ts`, action(`command: 'echo ${id}'`)])
  const project = await committedProject(Object.fromEntries(files))
  for (const id of ids) expect((await project.run(id)).data).toBe(`${id}\n`)
})
