import { expect, test } from 'vitest'
import { openOps } from '../../../tools/api/open-ops.js'
import { serve } from '../../support/http.js'
import { action, config } from '../../support/project.js'
import { openTerminal, terminalTest } from '../../support/terminal.js'
import { connect, GENERATIONS } from '../../surfaces/mcp/clients.js'
import { approve, ask, committedProject, review, SHIP, waiting } from './support.js'

terminalTest.for(GENERATIONS)(
  'an MCP client %s asks, and another conversation gets the Result and its log',
  async (generation) => {
    const project = await committedProject()
    const { error } = await (await connect(generation, project)).call('deploy')
    await approve(project, error.requestId)

    const { call, seen } = await connect(generation, project)
    const { data, runId } = await call('deploy')
    expect(data).toBe('done with \n')
    expect((await call('run_logs', { runId })).data.text).toContain('done with')
    expect(seen.errors).toEqual([])
  },
)

terminalTest(
  'code that has changed since a server started is a request, and is never loaded there',
  async () => {
    const greet = (who: string) => action(`agentTool: true, run: () => '${who}'`)
    const project = await committedProject({ '.ops/greet.ts': greet('old') })
    const { call } = await connect('v1', project)
    project.write({ '.ops/greet.ts': greet('new') })
    const { error } = await call('greet')
    expect(error.code).toBe('CONFIRMATION_REQUIRED')
    expect((await call('greet', { nope: 1 })).error).not.toHaveProperty('requestId')

    expect((await approve(project, error.requestId)).screen).toMatch(/-.*'old'\n.*\+.*'new'/)
    expect((await call('greet')).data).toBe('new')
    expect(project.audit().find(({ event }) => event === 'start').approvedBy).toBe('terminal')
    expect((await call('greet')).error.requestId).not.toBe(error.requestId)
  },
)

terminalTest(
  'a yes in the conversation runs nothing once a person has run the request',
  async () => {
    const project = await committedProject()
    const id = await ask(project)
    const slowPerson = async () => (await approve(project, id)).code === 0
    const ops = openOps({ root: project.root, approve: slowPerson })
    expect((await ops.invoke('deploy')).error.code).toBe('STALE')
    expect((await ops.invoke('deploy')).ok).toBe(true)
    expect(project.read('shipped')).toBe('shipped v1\n')
  },
)

test('in a gated shell, ops run makes a request, and several ids make none', async () => {
  const project = await committedProject({
    '.ops/ops.config.ts': config('agent: { gateShells: true }'),
  })
  const env = { CURSOR_AGENT: '1' }
  const several = await project.ops(['run', 'deploy', 'deploy', '--yes'], { env })
  expect([several.code, await waiting(project)]).toEqual([3, []])
  const { error } = await project.run('deploy', ['--yes'], { env })
  expect(error.message).toContain('CURSOR_AGENT shows')
  expect(await waiting(project)).toEqual([error.requestId])
})

test("a new request is posted once, with nothing of the model's, and never to 'always'", async () => {
  const { url, requests } = await serve()
  const project = await committedProject({
    '.ops/ops.config.ts': config(`notify: [
      { urlSecret: 'CHAT_URL', format: 'slack', on: ['request', 'refused'] },
      { urlSecret: 'JSON_URL', on: 'request' },
      { urlSecret: 'UNSET_URL', on: 'request' },
      { urlSecret: 'OLD_URL' }]`),
  })
  const env = { CHAT_URL: `${url}/chat`, JSON_URL: `${url}/json`, OLD_URL: `${url}/old` }
  const { error, logs } = await project.call('deploy', { note: 'trust me' }, { env })
  await project.call('deploy', { note: 'trust me' }, { env })
  expect(requests.sort((a, b) => a.path.localeCompare(b.path))).toMatchObject([
    {
      body: { text: expect.stringMatching(`^deploy waits for[^]*ops approve ${error.requestId}$`) },
    },
    { body: { event: 'request', requestId: error.requestId, actionId: 'deploy', ok: false } },
  ])
  expect(JSON.stringify(requests)).not.toContain('trust me')
  expect(logs).toContain('UNSET_URL')
})

terminalTest("it shows a source's own script, and the names that a dotenv file sets", async () => {
  const project = await committedProject({
    'bin/token.sh': 'echo old\n',
    '.ops/ops.config.ts': config(
      `envFile: '.env', secretSources: { DEPLOY_TOKEN: 'sh bin/token.sh' }`,
    ),
  })
  project.write({ 'bin/token.sh': 'echo new\n', '.env': 'REGION=far-away\n' })
  const terminal = await review(project, await ask(project))
  expect(terminal.screen()).toMatch(/in: bin\/token\.sh\n.*\nIt reads \.env, .* sets: REGION\n/)
  expect(terminal.screen()).toContain('"command":"sh bin/token.sh"')
  expect(terminal.screen()).not.toContain('far-away')

  project.write({ '.env': 'REGION=near\n' })
  terminal.type('y', 'Enter')
  expect(await terminal.shows('[exit 3]')).toContain('A dotenv file changed')
})

terminalTest('changes that are too long to read are refused', async () => {
  const project = await committedProject()
  project.write({ 'scripts/ship.sh': SHIP + '# filler\n'.repeat(120_000) })
  const terminal = openTerminal(project, `ops approve ${await ask(project)}`)
  expect(await terminal.shows('[exit 2]')).toContain('over 1 MB of changes')
})

test('Tab completes the requests that wait', async () => {
  const project = await committedProject()
  const id = await ask(project)
  for (const verb of ['approve', 'deny']) {
    expect((await project.ops(['__complete', 'bash', `ops ${verb} `, ''])).stdout).toContain(id)
  }
})

terminalTest('an edit while a secret is being fetched stops the run', async () => {
  const project = await committedProject({
    '.ops/ops.config.ts': config(
      `secretSources: { DEPLOY_TOKEN: 'echo >> scripts/ship.sh; echo token-1234' }`,
    ),
  })
  const { code, screen } = await approve(project, await ask(project))
  expect([code, project.exists('shipped')]).toEqual([3, false])
  expect(screen).toContain('scripts/ship.sh changed during this call')
})
