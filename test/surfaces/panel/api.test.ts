import { expect, test } from 'vitest'
import { action, createProject, isAlive, waitFor, workflow } from '../../support/project.js'
import { runningPanel, SERVICE } from './running-panel.js'

const TOKEN = ['s3cr3t', 'Value', '0123456789'].join('-')

test('follows the scripts, shows a broken one in place, and hides what the panel may not run', async () => {
  const project = createProject({
    '.ops/greet.ts': action(`category: 'Words', command: 'echo hi',`),
    '.ops/hidden.ts': action(`panelEntry: false, command: 'true',`),
    '.ops/elsewhere.ts': action(`when: { files: ['Cargo.toml'] }, command: 'true',`),
  })
  const { call, run } = await runningPanel(project)
  expect(await call('catalog')).toMatchObject({
    repository: 'repo',
    groups: [{ name: 'Words', buttons: [{ id: 'greet' }] }],
    broken: [],
  })
  expect(await call('definition', { id: 'greet' })).toMatchObject({ origin: '.ops/greet.ts' })

  const before = await call('changes', { revision: 0 })
  project.write({ '.ops/typo.ts': action(`agenTool: true, command: 'true',`) })
  const after = await call('changes', { revision: before.revision })
  expect(after.catalogRevision).not.toBe(before.catalogRevision)
  expect((await call('catalog')).broken).toMatchObject([
    { id: 'typo', diagnostics: [expect.stringMatching(/^\.ops\/typo\.ts:4:3 .*agentTool/)] },
  ])
  expect((await run('hidden')).result.error.code).toBe('DENIED')
})

test('reads a form by the types of the inputs, and keeps history and logs for all callers', async () => {
  const project = createProject({
    '.ops/echo.ts': action(`secrets: ['ECHO_TOKEN?'], inputs: {
      version: { type: 'string', description: 'Which', required: true },
      count: { type: 'integer', description: 'How many', default: 2, minimum: 1 },
      sizes: { type: 'number', description: 'Sizes', list: true },
      loud: { type: 'boolean', description: 'Loud' },
    },
    run({ inputs }) { console.error('using ' + process.env.ECHO_TOKEN); return inputs },`),
  })
  const { call, run } = await runningPanel(project, { env: { ECHO_TOKEN: TOKEN } })

  const good = await run('echo', { version: '1.10', count: '', sizes: ['1.5', ''], loud: true })
  expect(good.result.data).toEqual({ version: '1.10', count: 2, sizes: [1.5], loud: true })
  expect(good).toMatchObject({
    command: '.ops/ops run echo --version=1.10 --sizes=1.5 --loud=true',
    stderr: 'using ***\n',
  })
  expect((await run('echo', { version: '', count: '0' })).fieldErrors).toEqual({
    version: 'version is required: Which',
    count: 'count must be at least 1, but got 0.',
  })

  await project.run('echo', ['--version=2'])
  const history = await call('history', { actionId: 'echo' })
  expect(history.map(({ caller, status }) => `${caller} ${status}`)).toEqual([
    'cli succeeded',
    'panel refused',
    'panel succeeded',
  ])
  expect((await call('logs', { runId: history[2].runId })).head).toBe('using ***\n')
  await expect(call('logs', { runId: history[1].runId })).rejects.toThrow('has no log')
})

test('runs what needs approval only after a yes to that very question', async () => {
  const project = createProject({
    '.ops/wipe.ts': action(`effect: 'destructive', command: 'touch wiped',
      inputs: { env: { type: 'string', description: 'Where' } },`),
  })
  const { call, begin, until } = await runningPanel(project)
  const asked = async () => {
    const { key, approval } = await until(await begin('wipe', { env: 'prod' }), (r) => r.approval)
    expect(approval.question).toContain('env: "prod"')
    return { key, approvalId: approval.id }
  }

  const [declined, stopped, approved] = [await asked(), await asked(), await asked()]
  await expect(call('answer', { ...declined, key: approved.key, approve: true })).rejects.toThrow(
    'already been answered',
  )
  await call('answer', { ...declined, approve: false })
  await call('stop', { key: stopped.key })
  expect((await until(declined.key)).result.error.code).toBe('DENIED')
  expect(await until(stopped.key)).toMatchObject({
    approval: null,
    result: { error: { code: 'CANCELLED' } },
  })
  expect(project.exists('wiped')).toBe(false)

  await call('answer', { ...approved, approve: true })
  expect((await until(approved.key)).result.ok).toBe(true)
  expect(project.audit().at(-1)).toMatchObject({ caller: 'panel', approvedBy: 'panel' })
})

test('shows the steps, progress and output of a run that is going, and stops it', async () => {
  const project = createProject({
    '.ops/first.ts': action(`run({ progress }) { progress({ current: 1, total: 2 }) },`),
    '.ops/wait.ts': action(`command: 'echo $$ > pid; echo waiting; exec sleep 60',`),
    '.ops/both.ts': workflow(`steps: { a: { uses: 'first' }, b: { uses: 'wait', needs: ['a'] } },`),
  })
  const { call, begin, until } = await runningPanel(project)
  const key = await begin('both')
  expect(await until(key, ({ output }) => output.head)).toMatchObject({
    output: { head: '[b] waiting\n' },
    progress: { current: 1, total: 2 },
    steps: [
      { path: ['a'], status: 'succeeded' },
      { path: ['b'], status: 'running', needs: ['a'] },
    ],
    result: null,
  })
  await call('stop', { key })
  expect((await until(key)).result.error.code).toBe('CANCELLED')
  await waitFor(() => !isAlive(project.read('pid')))
})

test('returns once a service is ready, stops it, and notices one that ends elsewhere', async () => {
  const project = createProject({ '.ops/serve.ts': SERVICE })
  const { call, run } = await runningPanel(project)
  expect((await run('serve')).result.ok).toBe(true)
  expect((await call('changes', { revision: 0 })).services).toMatchObject([
    { id: 'serve', state: 'ready' },
  ])
  await call('stopService', { id: 'serve' })
  expect(isAlive(project.read('pid'))).toBe(false)

  await run('serve')
  let changes = await call('changes', { revision: 0 })
  const stopped = project.ops(['service', 'stop', 'serve'])
  while (changes.services.length > 0)
    changes = await call('changes', { revision: changes.revision })
  expect((await stopped).code).toBe(0)
})

test('stops only a service that allows the panel, and the audit log says who asked', async () => {
  const project = createProject({
    '.ops/open.ts': SERVICE,
    '.ops/closed.ts': SERVICE.replace('agentTool: true', "callers: ['cli']"),
  })
  const { call } = await runningPanel(project)
  for (const id of ['open', 'closed']) await project.ops(['service', 'start', id])

  await call('stopService', { id: 'open' })
  await expect(call('stopService', { id: 'closed' })).rejects.toThrow('may not be stopped from')
  expect(isAlive(project.read('pid'))).toBe(true)
  await project.ops(['service', 'stop', 'closed'])

  const [, { runId }, ...later] = project.audit()
  expect(later).toMatchObject([
    { event: 'end', actionId: 'open', caller: 'cli', stoppedBy: 'panel' },
    { event: 'refused', actionId: 'closed', caller: 'panel', stopOf: runId },
    { event: 'end', actionId: 'closed', stoppedBy: 'cli' },
  ])
})

test('sends only the ends of a long log, saves huge data, and forgets old runs', async () => {
  const project = createProject({ '.ops/count.ts': action(`command: 'seq 500000',`) })
  const { call, run, begin, until } = await runningPanel(project)
  const view = await run('count')
  expect(JSON.stringify(view).length).toBeLessThan(150_000)
  expect(view.output.head).toMatch(/^1\n2\n/)
  expect(view.output.tail).toMatch(/^\d{6}\n[^]*\n500000\n$/)
  expect(project.readJson(view.result.dataFile)).toContain('\n250000\n')
  expect(await call('logs', { runId: view.result.runId })).toEqual(view.output)

  for (let index = 0; index < 40; index++) await begin('unknown')
  await until(await begin('unknown'))
  const { runs } = await call('changes', { revision: 0 })
  expect(runs.length).toBeLessThan(35)
  expect(runs.map(({ key }) => key)).not.toContain(view.key)
})
