import { expect, test } from 'vitest'
import { findServices } from '../../../tools/api/services.js'
import { openStoreAt } from '../../../tools/api/store.js'
import { invoke } from '../../../tools/run/invoke.js'
import { action, waitFor, workflow } from '../../support/project.js'
import { freePorts, idle, listen, serviceProject } from './fixtures.js'

function open(files) {
  const project = serviceProject(files)
  const store = openStoreAt(project.root)
  return { project, run: (id, more) => invoke(store, { id, caller: 'cli', ...more }) }
}

const statuses = ({ data }) =>
  Object.fromEntries(Object.entries(data).map(([name, { status }]) => [name, status]))

test('a test step runs against a mock API and a seeded database, which are then stopped', async () => {
  const [db, api] = await freePorts(2)
  const project = serviceProject({
    'db.mjs': `import { createServer } from 'node:http'; import { text } from 'node:stream/consumers'
      const rows = []
      setTimeout(() => createServer(async (request, response) => {
        if (request.method === 'POST') rows.push(await text(request))
        response.end(JSON.stringify(rows))
      }).listen(${db}, '127.0.0.1'), 300)`,
    '.ops/db.ts': action(
      `service: { ready: { port: ${db} } }, command: 'echo $$ > db.pid; exec node db.mjs'`,
    ),
    '.ops/seed.ts': action(
      `async run() { await fetch('http://127.0.0.1:${db}', { method: 'POST', body: 'row' }) }`,
    ),
    '.ops/api.ts': action(
      `env: { PORT: '${api}' }, service: { ready: { url: 'http://127.0.0.1:\${env:PORT}/health' } }, needs: ['db'],
      async run({ signal }) {
        let calls = 0
        createServer(async (_, response) => {
          response.statusCode = ++calls < 3 ? 503 : 200
          response.end(calls < 3 ? '' : await (await fetch('http://127.0.0.1:${db}')).text())
        }).listen(${api}, '127.0.0.1')
        await new Promise((resolve) => signal.addEventListener('abort', resolve))
      }`,
      "import { createServer } from 'node:http'",
    ),
    '.ops/check.ts': action(`run: async () => (await fetch('http://127.0.0.1:${api}')).json()`),
    '.ops/flow.ts': workflow(`steps: {
      db: { uses: 'db' }, seed: { uses: 'seed', needs: ['db'] },
      api: { uses: 'api', needs: ['seed'] }, check: { uses: 'check', needs: ['api'] } }`),
  })
  const result = await project.run('flow')
  expect(result).toMatchObject({ code: 0, data: { check: { data: ['row'] } } })
  expect([project.isUp('db'), findServices(project.root)]).toEqual([false, []])
  const ends = project.audit().filter(({ event }) => event === 'end')
  expect(ends.slice(-3).map(({ actionId, ok }) => `${actionId} ${ok}`)).toEqual([
    'api true',
    'db true',
    'flow true',
  ])
})

test('needs and runAction wait for a service, which outlives its timeout but not the call', async () => {
  const { project, run } = open({
    '.ops/slow.ts': action(`timeout: 2000, service: { ready: { command: 'test -e ready' } },
      command: 'echo $$ > slow.pid; sleep 0.2; touch ready; sleep 120'`),
    '.ops/other.ts': idle('other'),
    '.ops/it.ts': action(`needs: ['slow'], calls: ['other'], async run({ runAction, $ }) {
      await $\`test -e ready\`
      await runAction('other')
      await $\`sleep 2; kill -0 $(cat slow.pid) && kill -0 $(cat other.pid)\`
    }`),
  })
  expect((await run('it')).error).toBeNull()
  expect(['slow', 'other'].map(project.isUp)).toEqual([false, false])
})

test('a service that cannot become ready says why, and leaves nothing running', async () => {
  const { port } = await listen()
  const service = (ready, command, more = '') =>
    action(`service: { ready: ${ready} }, command: '${command}', ${more}`)
  const cases = {
    port: [
      service(`{ port: ${port} }`, 'touch started'),
      'UNAVAILABLE',
      /port \d+ answers already/,
    ],
    url: [
      service(`{ url: 'http://127.0.0.1:${port}' }`, 'touch started'),
      'UNAVAILABLE',
      /answers already/,
    ],
    crash: [
      service("{ log: 'up' }", 'echo no config >&2; exit 4'),
      'FAILED',
      /before it was ready.*no config/s,
    ],
    daemon: [
      service("{ log: 'up' }", 'sleep 120 & echo $! > daemon.pid'),
      'FAILED',
      /stay in the foreground/,
    ],
    late: [
      service("{ log: 'up' }", 'echo $$ > late.pid; sleep 120', 'timeout: 500'),
      'TIMEOUT',
      /not ready within 500 ms/,
    ],
    probe: [
      service("{ command: 'no-such-program' }", 'sleep 120'),
      'UNAVAILABLE',
      /"ready.command" cannot run/,
    ],
  }
  const { project, run } = open(
    Object.fromEntries(Object.entries(cases).map(([id, [source]]) => [`.ops/${id}.ts`, source])),
  )
  for (const [id, [, code, message]] of Object.entries(cases))
    expect((await run(id)).error, id).toMatchObject({
      code,
      message: expect.stringMatching(message),
    })
  expect([project.exists('started'), project.isUp('daemon'), project.isUp('late')]).toEqual([
    false,
    false,
    false,
  ])
  expect(findServices(project.root)).toEqual([])
})

test('a service that dies fails its dependents and no others, and --resume starts it again', async () => {
  const { project, run } = open({
    '.ops/db.ts': idle('db'),
    '.ops/cache.ts': idle('cache'),
    '.ops/check.ts': action(
      "command: 'test -e again && exec kill -0 $(cat cache.pid); echo $$ > check.pid; sleep 120'",
    ),
    '.ops/aside.ts': action(
      "command: 'until test -e again; do sleep 0.05; done; printf x >> aside'",
    ),
    '.ops/tidy.ts': action("command: 'touch again'"),
    '.ops/flow.ts': workflow(`steps: {
      db: { uses: 'db' }, cache: { uses: 'cache' }, aside: { uses: 'aside' },
      check: { uses: 'check', needs: ['db', 'cache'] }, tidy: { uses: 'tidy', needs: ['check'], always: true } }`),
  })
  const running = run('flow')
  await waitFor(() => project.exists('check.pid'))
  project.kill('db')
  const result = await running
  expect(statuses(result)).toEqual({
    db: 'failed',
    cache: 'succeeded',
    aside: 'succeeded',
    check: 'failed',
    tidy: 'succeeded',
  })
  expect(result.error.message).toContain(
    'The step check failed. The service db ended while it was needed',
  )
  expect(['check', 'cache'].map(project.isUp)).toEqual([false, false])

  expect((await run('flow', { resume: result.runId })).error).toBeNull()
  expect(project.read('aside')).toBe('x')
})

const DEV = {
  '.ops/db.ts': idle('db'),
  '.ops/api.ts': idle('api'),
  '.ops/dev.ts': workflow(`inputs: { api: { type: 'boolean', description: 'd', default: true } },
    steps: { db: { uses: 'db' }, api: { uses: 'api', needs: ['db'], if: ({ inputs }) => inputs.api } }`),
}

test.each(['db', 'dev'])(
  'ops run %s stays in the foreground until it is interrupted',
  async (id) => {
    const project = serviceProject(DEV)
    const { child, output, done } = project.start(['run', id])
    await waitFor(() => output.stderr.includes(`${id} is ready. It runs until Ctrl-C`))
    expect(project.isUp('db')).toBe(true)
    child.kill('SIGINT')
    expect((await done).code).toBe(130)
    expect([project.isUp('db'), project.isUp('api'), findServices(project.root)]).toEqual([
      false,
      false,
      [],
    ])
  },
)

test('a workflow does not stay up when its last service is skipped, or when one dies', async () => {
  const { project, run } = open(DEV)
  expect(statuses(await run('dev', { inputs: { api: false } }))).toEqual({
    db: 'succeeded',
    api: 'skipped',
  })
  const running = run('dev')
  await waitFor(() => findServices(project.root, { name: 'dev' })[0]?.status === 'ready')
  project.kill('api')
  expect((await running).error.message).toContain('The service api ended')
  expect(project.isUp('db')).toBe(false)
})

test('a call uses a service that runs already, leaves it running, and fails if it goes', async () => {
  const { project, run } = open({
    '.ops/db.ts': idle('db'),
    '.ops/quick.ts': action("needs: ['db'], command: 'true'"),
    '.ops/long.ts': action("needs: ['db'], command: 'touch long; sleep 120'"),
  })
  await run('db', { detach: true })
  const pid = project.read('db.pid')
  expect((await run('quick')).error).toBeNull()
  expect([project.read('db.pid'), project.isUp('db')]).toEqual([pid, true])
  const long = run('long')
  await waitFor(() => project.exists('long'))
  project.kill('db')
  expect((await long).error).toMatchObject({
    code: 'FAILED',
    message: expect.stringContaining('db ended'),
  })
})
