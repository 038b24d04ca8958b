import { execFileSync } from 'node:child_process'
import { expect, onTestFinished, test } from 'vitest'
import { AgentServer } from '../../../tools/api/agent/agent-server.js'
import { findServices, stopServices } from '../../../tools/api/services.js'
import { openStoreAt } from '../../../tools/api/store.js'
import { invoke } from '../../../tools/run/invoke.js'
import { action, isAlive, start, waitFor, workflow } from '../../support/project.js'
import { idle, PERSON, serviceProject } from './fixtures.js'

const SECRET = 'Very-' + 'Private-123'

test('a started service lives on, is redacted into its log, and gets its end record', async () => {
  const project = serviceProject({
    '.ops/api.ts': action(`secrets: ['API_TOKEN'], service: { ready: { log: 'hello you' } },
      inputs: { name: { type: 'string', description: 'd' } },
      command: 'echo $$ > api.pid; echo hello $INPUT_NAME; printf %s \${API_TOKEN:0:8}; until test -e go; do sleep 0.05; done; echo \${API_TOKEN:8} later; sleep 120'`),
  })
  const begin = () =>
    project.service(['start', 'api', '--name=you'], { env: { API_TOKEN: SECRET } })
  const both = await Promise.all([begin(), begin()])
  const [first, second] = both.sort((a, b) => a.data.alreadyRunning - b.data.alreadyRunning)
  expect(first).toMatchObject({ code: 0, logs: expect.stringContaining('hello you') })
  expect(second).toMatchObject({ code: 0, data: { alreadyRunning: true, runId: first.runId } })

  project.write({ go: '' })
  await waitFor(() => project.read(first.logFile).includes('later'))
  const { stdout: log } = await project.ops(['logs', first.runId])
  expect(log).toContain('*** later')
  expect(log).not.toContain('Very-')
  expect((await project.ops(['service', 'list'])).stdout).toMatch(
    new RegExp(`api +ready .* ${first.runId}`),
  )
  const [{ pid }] = findServices(project.root)
  expect(execFileSync('ps', ['eww', '-p', String(pid)], { encoding: 'utf8' })).not.toContain(SECRET)

  expect((await project.ops(['service', 'stop', 'api'])).stdout).toBe('Stopped api.\n')
  expect(project.isUp('api')).toBe(false)
  expect(project.audit().at(-1)).toMatchObject({ event: 'end', runId: first.runId, ok: true })
  await waitFor(() => !isAlive(pid))
  expect(await project.ops(['service', 'stop', 'api'])).toMatchObject({
    code: 0,
    stdout: 'api is not running.\n',
  })
})

test('a start is refused without approval or for a plain action, and fails with the log', async () => {
  const project = serviceProject({
    '.ops/asks.ts': idle('asks', 'confirm: true'),
    '.ops/plain.ts': action("command: 'touch ran'"),
    '.ops/broken.ts': action(
      "service: { ready: { log: 'up' } }, command: 'echo no config; exit 4'",
    ),
  })
  expect((await project.service(['start', 'asks'])).error.code).toBe('CONFIRMATION_REQUIRED')
  expect((await project.service(['start', 'plain'])).error.code).toBe('INVALID_INPUT')
  expect(await project.service(['start', 'broken'])).toMatchObject({
    code: 1,
    exitCode: 4,
    logs: 'no config\n',
  })
  expect([project.exists('asks.pid'), project.exists('ran')]).toEqual([false, false])
})

test.each(['SIGINT', 'SIGKILL'])(
  'a service that is not ready yet ends when its starter gets %s',
  async (signal) => {
    const project = serviceProject({ '.ops/db.ts': idle('db').replace('^up$', 'never') })
    const { child } = project.start(['service', 'start', 'db'])
    await waitFor(() => project.exists('db.pid'))
    child.kill(signal)
    await waitFor(() => findServices(project.root).length === 0)
    expect(project.isUp('db')).toBe(false)
    expect(project.audit().at(-1)).toMatchObject({ event: 'end', errorCode: 'CANCELLED' })
  },
)

test('the tree dies with its supervisor, whose stale record touches no other process', async () => {
  const project = serviceProject({ '.ops/db.ts': idle('db') })
  const { runId } = await project.service(['start', 'db'])
  const file = `.ops/.state/services/${runId}.json`
  const record = project.readJson(file)
  process.kill(record.pid, 'SIGKILL')
  await waitFor(() => !project.isUp('db'))

  const bystander = start('sleep', ['120']).child
  project.write({ [file]: JSON.stringify({ ...record, pid: bystander.pid }) })
  expect(await stopServices(project.root, { name: 'db', actor: PERSON })).toEqual([])
  expect([isAlive(bystander.pid), project.exists(file)]).toEqual([true, false])
})

test('a detached workflow asks its caller, runs the admitted code confined, and stops in order', async () => {
  const note = (text) => action(`run: () => '${text}'`)
  const project = serviceProject({
    '.ops/db.ts': idle('db'),
    '.ops/api.ts': idle('api'),
    '.ops/seed.ts': note('admitted'),
    '.ops/dev.ts': workflow(`steps: { db: { uses: 'db' },
      seed: { uses: 'seed', needs: ['db'], confirm: 'Seed?' }, api: { uses: 'api', needs: ['seed'] } }`),
  })
  const result = await invoke(
    openStoreAt(project.root),
    {
      id: 'dev',
      caller: 'panel',
    },
    {
      confine: (argv) => ['sh', '-c', 'echo confined; exec "$@"', 'sh', ...argv],
      approve: ({ question }) => {
        project.write({ '.ops/seed.ts': note('edited') })
        return question.includes('Seed?') ? { by: 'test' } : 'declined'
      },
    },
  )
  expect(result).toMatchObject({ ok: true, data: { seed: { data: 'admitted' } } })
  for (const step of ['db', 'seed', 'api']) expect(result.logs).toContain(`[${step}] confined`)
  expect(findServices(project.root).map(({ id, partOf }) => [id, partOf])).toEqual([
    ['dev', null],
    ['db', 'dev'],
    ['api', 'dev'],
  ])
  await stopServices(project.root, { actor: PERSON })
  expect(project.read('stopped')).toBe('api\ndb\n')
  expect(project.audit().at(-1)).toMatchObject({ actionId: 'dev', ok: true, confined: true })
})

test('an agent lists, reads and stops the services that it started, and no others', async () => {
  const project = serviceProject({ '.ops/plain.ts': action("agentTool: true, command: 'true'") })
  await project.ops(['gen'])
  const server = new AgentServer(project.root, { trustWorktree: true })
  onTestFinished(() => server.close())
  const names = async () => (await server.tools()).map(({ spec }) => spec.name)
  expect(await names()).toEqual(['plain', 'run_logs'])
  project.write({
    '.ops/mine.ts': idle('mine'),
    '.ops/theirs.ts': idle('theirs'),
    '.ops/clicked.ts': idle('clicked'),
  })
  await project.ops(['gen'])
  expect(await names()).toContain('run_services')

  const call = (tool, inputs, more) => server.call(tool, inputs, { sessionId: 'me', ...more })
  await Promise.all([
    call('mine'),
    call('clicked', {}, { caller: 'panel' }),
    project.call('theirs', {}, { env: { OPS_SESSION: 'other' } }),
  ])
  const use = (action, service) => call('run_services', { action, service })
  // To start it again does not make it one's own.
  expect((await call('theirs')).data.alreadyRunning).toBe(true)
  expect((await use('list')).data.services).toMatchObject([{ id: 'mine', status: 'ready' }])
  expect((await use('logs', 'mine')).data.text).toMatch(/^up\n/)
  for (const action of ['logs', 'stop'])
    for (const id of ['theirs', 'clicked'])
      expect((await use(action, id)).error.code).toBe('DENIED')
  expect((await use('stop')).error.code).toBe('INVALID_INPUT')
  expect((await use('stop', 'mine')).data.stopped).toHaveLength(1)

  const inRun = { OPS_PARENT_RUN: JSON.stringify({ caller: 'agent', sessionId: 'me', depth: 0 }) }
  expect((await project.service(['stop', 'theirs'], { env: inRun })).code).toBe(3)
  expect(['mine', 'theirs', 'clicked'].map(project.isUp)).toEqual([false, true, true])
  await project.service(['stop', '--all'], { env: { OPS_SESSION: 'other' } })
  expect(['theirs', 'clicked'].map(project.isUp)).toEqual([false, true])
})
