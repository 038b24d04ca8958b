import { once } from 'node:events'
import { createServer } from 'node:http'
import { expect, test } from 'vitest'
import { fileHolding, modulesLoadedBy } from '../../support/bundle.js'
import { serve } from '../../support/http.js'
import {
  action,
  config,
  createProject,
  generatedProject,
  opsBin,
  waitFor,
} from '../../support/project.js'

const ACTIONS = '/repos/team/app/actions'
const DISPATCHES = `${ACTIONS}/workflows/ops-it.yml/dispatches`
const RUNS = `${ACTIONS}/workflows/ops-it.yml/runs`
const RUN_URL = 'https://github.example/team/app/actions/runs/42'
const STARTED = { body: { workflow_run_id: 42, html_url: RUN_URL } }
const ended = (conclusion) => ({ body: { status: 'completed', conclusion } })

const FILES = {
  '.ops/it.ts': action(`on: { dispatch: true }, command: 'touch ran', cwd: 'web', aliases: ['i'],
    github: { matrix: { shard: [1, 2] } },
    inputs: {
      count: { type: 'integer', description: 'd', default: 3 },
      force: { type: 'boolean', description: 'd', default: true },
      files: { type: 'path', description: 'd', list: true },
      note: { type: 'text', description: 'd' },
      shard: { type: 'integer', description: 'd', required: true },
    }`),
  'web/index.html': '',
}

/** `answers` maps a path to its answers in turn, of which the last stands. */
async function setUp(answers, project = createProject(FILES)) {
  project.git('init', '-q', '-b', 'feature/x')
  project.git('remote', 'add', 'origin', 'git@github.example:team/app.git')
  const { url, requests } = await serve((request, all) => {
    const list = answers[request.path] ?? []
    const answer = list[all.filter(({ path }) => path === request.path).length - 1] ?? list.at(-1)
    return typeof answer === 'function' ? answer(request, all) : answer
  })
  const env = { GITHUB_API_URL: url, GITHUB_TOKEN: 'kilo-12345678' }
  const remote = (args = [], { id = 'it', ...options } = {}) =>
    project.run(id, ['--remote', ...args], { ...options, env: { ...env, ...options.env } })
  const dispatches = () => requests.filter(({ method }) => method === 'POST')
  return { project, env, requests, remote, dispatches }
}

test('dispatches this branch with the given inputs, and follows the run to its end', async () => {
  const { project, remote, dispatches } = await setUp({
    [DISPATCHES]: [STARTED],
    [`${ACTIONS}/runs/42`]: [{ status: 404 }, { body: { status: 'queued' } }, ended('success')],
  })

  const result = await remote(['--no-force', '--files=index.html'], { cwd: 'web' })

  expect(result).toMatchObject({ code: 0, ok: true, runId: '42' })
  expect(result.data).toEqual({ url: RUN_URL, conclusion: 'success' })
  expect(dispatches().map(({ body }) => body)).toEqual([
    {
      ref: 'feature/x',
      inputs: { force: 'false', files: '["web/index.html"]', ops_marker: expect.any(String) },
      return_run_details: true,
    },
  ])
  expect(project.exists('web/ran')).toBe(false)
})

test('leaves a local record of a remote run, and of one that is refused', async () => {
  const { project, remote } = await setUp({
    [DISPATCHES]: [STARTED],
    [`${ACTIONS}/runs/42`]: [ended('failure')],
  })
  project.write({
    '.ops/ops.config.ts': config('environments: { prod: {} }'),
    '.ops/it.ts': FILES['.ops/it.ts'].replace(
      'inputs: {',
      "$& env: { type: 'environment', description: 'd' },",
    ),
  })
  await remote(['--count=many'], { id: 'i' })
  await remote(['--note=use kilo-12345678', '--env=prod'], { id: 'i' })

  const sent = {
    actionId: 'it',
    caller: 'cli',
    environment: 'prod',
    inputs: { count: 3, note: 'use ***' },
  }
  expect(project.audit()).toMatchObject([
    {
      event: 'refused',
      actionId: 'it',
      errorCode: 'INVALID_INPUT',
      inputs: { count: 'many' },
      remote: {},
    },
    { ...sent, event: 'start', remote: { runId: null } },
    { ...sent, event: 'end', errorCode: 'FAILED', remote: { runId: '42', url: RUN_URL } },
  ])
  expect((await project.ops(['audit', '42'])).stdout).toMatch(/it in prod \(remote\)[^]*runs\/42/)
  expect((await project.ops(['logs', 'last'])).stderr).toContain(`it ran on GitHub, at ${RUN_URL}`)
})

test('after a bare 204 it finds its own run among newer ones, on any page', async () => {
  const page = (workflow_runs, headers) => ({ headers, body: { total_count: 2, workflow_runs } })
  const theirs = [{ id: 43, display_title: 'it' }]
  const { remote } = await setUp({
    [DISPATCHES]: [{ status: 204 }],
    [RUNS]: [
      page(theirs),
      ({ headers }) => page(theirs, { link: `<http://${headers.host}${RUNS}?page=2>; rel="next"` }),
      ({ query }, [{ body }]) =>
        page(query.page ? [{ id: 42, display_title: `it ${body.inputs.ops_marker}` }] : []),
    ],
    [`${ACTIONS}/runs/42`]: [ended('failure')],
    [`${ACTIONS}/runs/43`]: [ended('success')],
  })
  expect(await remote()).toMatchObject({ code: 1, runId: '42', error: { code: 'FAILED' } })
})

const NOT_PERMITTED = {
  status: 422,
  body: { message: 'Invalid request.\n\n"return_run_details" is not a permitted key.' },
}
const limited = (status) => ({ status, headers: { 'retry-after': '1' } })

test.each([
  ['a cancelled run', [STARTED], [ended('cancelled')], 130, 1, RUN_URL],
  ['a run that timed out', [STARTED], [ended('timed_out')], 124, 1, RUN_URL],
  ['a 429 on the dispatch', [limited(429), STARTED], [ended('success')], 0, 2],
  [
    'a 403 and a 502 on the way',
    [STARTED],
    [limited(403), { status: 502 }, ended('success')],
    0,
    1,
  ],
  [
    'an Enterprise Server that refuses return_run_details',
    [({ body }) => (body.return_run_details ? NOT_PERMITTED : STARTED)],
    [ended('success')],
    0,
    2,
  ],
  ['a 502 on the dispatch', [{ status: 502 }], [], 1, 1, 'may have started'],
  ['a 422', [{ status: 422, body: { message: 'No ref found' } }], [], 1, 1, /No ref found[^]*push/],
  ['a token that may not write', [{ status: 403 }], [], 1, 1, 'write access'],
  ['a token that expires', [STARTED], [{ status: 401 }], 1, 1, `goes on: ${RUN_URL}`],
])('tells how it went after %s', async (_, toDispatch, toRun, code, times, message) => {
  const { remote, dispatches } = await setUp({
    [DISPATCHES]: toDispatch,
    [`${ACTIONS}/runs/42`]: toRun,
  })
  const result = await remote()
  expect([result.code, dispatches().length]).toEqual([code, times])
  expect(result.error?.message ?? '').toMatch(message ?? /^$/)
})

test('says so where a proxy refuses the tunnel, or nothing listens, and no run can have started', async () => {
  const { remote } = await setUp({})
  const proxy = createServer().on('connect', (_, socket) => socket.end('HTTP/1.1 407 No\r\n\r\n'))
  await once(proxy.listen(0, '127.0.0.1'), 'listening')
  const address = `127.0.0.1:${proxy.address().port}`
  const messageBy = async (HTTPS_PROXY) =>
    (await remote([], { env: { GITHUB_API_URL: `https://${address}`, HTTPS_PROXY } })).error.message

  const refused = await messageBy(address).finally(() => proxy.close())

  expect(refused).toMatch(/the proxy answered 407\.\nNo run has started/)
  expect(await messageBy(`socks5h://${address}`)).toMatch(/ECONNREFUSED.*\nNo run has started/)
})

test('Ctrl-C stops following, and leaves the run alone', async () => {
  const { project, env, dispatches } = await setUp({
    [DISPATCHES]: [STARTED],
    [`${ACTIONS}/runs/42`]: [{ body: { status: 'waiting' } }],
  })
  const { child, output, done } = project.start(['run', 'it', '--remote'], { env })
  await waitFor(() => output.stderr.includes('waiting for its environment'))
  child.kill('SIGINT')
  const { code, stderr } = await done
  expect([code, dispatches().length]).toEqual([130, 1])
  expect(stderr).toContain(`The run goes on: ${RUN_URL}`)
})

test('sends nothing that would be refused there, and nothing for an agent', async () => {
  const { project, env, remote, requests } = await setUp(
    {},
    await generatedProject({
      ...FILES,
      '.ops/local.ts': action("command: 'true'"),
      '.ops/drop.ts': action("on: { dispatch: true }, effect: 'destructive', command: 'true'"),
      '.ops/tool.ts': action(`agentTool: true, secrets: ['GITHUB_TOKEN'],
        command: ['node', ${JSON.stringify(opsBin)}, 'run', 'it', '--remote']`),
    }),
  )
  for (const [args, options, code, message] of [
    [['--count=x'], {}, 2, '"count"'],
    [['--shard=1'], {}, 2, 'github.matrix gives "shard"'],
    [[`--note=${'x'.repeat(70_000)}`], {}, 2, '65,535'],
    [['--inputs=-'], { input: '{"note":""}' }, 2, 'counts as not given'],
    [['--plan'], {}, 2, '--plan'],
    [[], { env: { GITHUB_TOKEN: '' } }, 2, 'gh auth token'],
    [[], { id: 'local' }, 3, 'no dispatch trigger'],
    [['--yes'], { id: 'drop' }, 3, 'Set github.environment'],
  ]) {
    const result = await remote(args, options)
    expect([result.code, result.error.message]).toEqual([code, expect.stringContaining(message)])
  }
  expect((await project.call('tool', {}, { env })).logs).toContain('--remote may not be used')
  expect(requests).toEqual([])
})

test('the files that a plain run starts from hold no client, emitter or job code', () => {
  const sources = modulesLoadedBy([
    'ops-cli.cjs',
    fileHolding('tools/surfaces/cli/commands/run.ts'),
  ])
  expect(sources).toContain('tools/run/invoke.ts')
  expect(sources.filter((path) => /octokit|\/(yaml|github|ci)\/|dispatch/.test(path))).toEqual([])
})
