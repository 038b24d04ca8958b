import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { zipSync } from 'fflate'
import { expect, test } from 'vitest'
import { serve } from '../../support/http.js'
import { action, createProject, repository, workflow } from '../../support/project.js'

const ACTIONS = '/repos/team/app/actions'
const GITHUB_TOKEN = 'kilo-12345678'
const API_KEY = 'lima-87654321'
const FILES = {
  '.ops/it.ts': action(`on: { dispatch: true }, secrets: ['API_KEY?'],
    inputs: { n: { type: 'integer', description: 'd', default: 1 } },
    run({ inputs: { n }, secrets, log }) {
      log('key', secrets.API_KEY)
      if (n < 0) throw new OpsError('Too small.')
      return { n, key: secrets.API_KEY }
    }`),
  '.ops/flow.ts': workflow("on: { dispatch: true }, steps: { one: { uses: 'it' } }"),
}

const filesIn = (folder) =>
  Object.fromEntries(readdirSync(folder).map((name) => [name, readFileSync(join(folder, name))]))

/** A checkout, a runner that keeps its state, and a GitHub that stores artifacts on another host. */
async function setUp() {
  const [project, runner] = [createProject(FILES), createProject(FILES)]
  project.git('init', '-q')
  const state = { artifacts: [], conclusion: 'success' }
  const store = await serve(({ path }) => ({
    headers: { 'content-type': 'application/zip' },
    body: state.artifacts.find(({ id }) => path === `/${id}`).zip,
  }))
  const api = await serve(({ path }) => {
    const [, id] = /artifacts\/(\d+)\/zip$/.exec(path) ?? []
    if (id) return { status: 302, headers: { location: `${store.url}/${id}` } }
    if (path.endsWith('/dispatches')) return { body: { workflow_run_id: 42, html_url: 'there' } }
    if (path.endsWith('/42')) return { body: { status: 'completed', conclusion: state.conclusion } }
    const artifacts = state.artifacts
      .filter(({ workflow_run }) => path === `${ACTIONS}/artifacts` || workflow_run.id === 42)
      .map((artifact) => ({ ...artifact, zip: undefined }))
    return { body: { total_count: artifacts.length, artifacts } }
  })
  const upload = (name, files, run = {}) =>
    state.artifacts.unshift({
      ...{ id: state.artifacts.length + 1, name, zip: zipSync(files), size_in_bytes: 1000 },
      ...{ expired: false, created_at: new Date().toISOString() },
      workflow_run: { id: 42, repository_id: 7, head_repository_id: 7, ...run },
    })
  const job = async (id, { env, run } = {}) => {
    await runner.ops(['ci', id], {
      env: { GITHUB_ACTIONS: 'true', GITHUB_ACTOR: 'ops-lead', API_KEY, ...env },
    })
    const files = filesIn(runner.path('.ops/.state/artifact'))
    const { runId } = JSON.parse(files['result.json'])
    upload(`ops-record-${id}-${runId}`, files, run)
    return { runId, files }
  }
  const env = { GITHUB_API_URL: api.url, GITHUB_REPOSITORY: 'team/app', GITHUB_TOKEN }
  const ops = (...args) => project.ops(args, { env })
  const remote = () => project.run('it', ['--remote'], { env })
  return { project, runner, state, store, upload, job, ops, remote }
}

test("a job's record is masked, and holds nothing of an earlier job or of a script's own", async () => {
  const { runner, job } = await setUp()
  await job('it')
  runner.write({ '.ops/.state/artifact/stray': API_KEY })
  const { runId, files } = await job('flow')

  expect(Object.keys(files)).toEqual(['audit.jsonl', 'job.json', 'log.txt', 'result.json'])
  expect(Object.values(files).join()).not.toContain(API_KEY)
  const records = String(files['audit.jsonl'])
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))
  expect(records).toEqual(runner.audit().slice(2))
  expect(records[0]).toMatchObject({ runId, actor: 'ops-lead' })
})

test('--remote shows the log and gives the data, and the token stays with the API', async () => {
  const { job, upload, ops, remote, store } = await setUp()
  await job('it')
  upload('ops-coverage', {})

  expect(await remote()).toMatchObject({
    code: 0,
    logs: 'key ***\n',
    data: { url: 'there', conclusion: 'success', result: { n: 1, key: '***' } },
  })
  expect((await ops('run', 'it', '--remote')).stdout).toMatch(/^key \*\*\*\n\{\n {2}"n": 1,/)
  expect(store.requests.map(({ headers }) => headers.authorization)).toEqual([undefined, undefined])
})

test('--remote gives each job of a matrix, and the error of one that failed', async () => {
  const { job, remote, state } = await setUp()
  for (const n of [-1, 2]) await job('it', { env: { OPS_MATRIX: `{"n":${n}}` } })
  state.conclusion = 'failure'

  const { code, data, error } = await remote()

  expect([code, error.message]).toEqual([1, expect.stringMatching(/^\[\{"n":-1\}\]\nToo small\./)])
  expect(data.result).toMatchObject([
    { matrix: { n: -1 }, status: 'failed', data: null },
    { matrix: { n: 2 }, status: 'succeeded', data: { n: 2 } },
  ])
})

test('a record that is damaged or too large changes no outcome, and no log steers a terminal', async () => {
  const { job, upload, ops, state } = await setUp()
  const { runId, files } = await job('it')
  for (const [more, shown] of [
    [{ 'job.json': Buffer.from('{"v":2}') }, 'from a newer ops'],
    [{ 'log.txt': Buffer.alloc(65 * 2 ** 20) }, 'larger than 64 MB'],
    [{ 'log.txt': Buffer.from(`a\x1b[32mb\x1b[2J\x07${GITHUB_TOKEN}`) }, 'ab\\u0007***'],
  ]) {
    state.artifacts = []
    upload(`ops-record-it-${runId}`, { ...files, ...more })
    const { code, stdout, stderr } = await ops('run', 'it', '--remote')
    expect([code, stdout + stderr]).toEqual([0, expect.stringContaining(shown)])
  }
})

test("ops audit --remote lists GitHub's runs among the local ones, but none from a fork", async () => {
  const { project, job, upload, ops } = await setUp()
  const first = await job('flow', { run: { id: 41 } })
  const local = await project.run('it')
  const failed = await job('it', { env: { OPS_MATRIX: '{"n":-1}' } })
  await job('it', { run: { id: 43, head_repository_id: 8 } })
  upload('ops-record-it-20260101-000000-00000000', {}, { id: 44 })

  const { stdout, stderr } = await ops('audit', '--remote')
  expect(stdout.trim().split('\n').slice(1)).toEqual([
    expect.stringMatching(`${failed.runId} +it \\(remote\\) +ci +failed`),
    expect.stringMatching(`${local.runId} +it +cli`),
    expect.stringMatching(`${first.runId} +flow \\(remote\\) +ci +succeeded`),
    expect.stringContaining('└─ one: it'),
  ])
  expect(stderr).toContain('Cannot read the artifact ops-record-it-20260101')

  const ids = async (...flags) => {
    const records = JSON.parse((await ops('audit', '--remote', '--json', ...flags)).stdout)
    return [...new Set(records.map(({ runId }) => runId))]
  }
  expect(await ids()).toEqual([first.runId, expect.any(String), local.runId, failed.runId])
  expect(await ids('--failed')).toEqual([failed.runId])
  expect(await ids('--limit=2')).toEqual([local.runId, failed.runId])
  expect(await ids('last')).toEqual([failed.runId])
  expect(await ids(local.runId)).toEqual([local.runId])
  expect((await ops('audit', '--remote', '41')).stdout).toMatch(
    /flow[^]*started by +ops-lead[^]*runs\/41/,
  )
  expect((await project.ops(['audit', '--remote'])).stderr).toContain('gh auth token')
})

// Never change artifact-v1/: it is what a job uploaded under version 1 of the format.
test('a stored artifact still opens', async () => {
  const { upload, ops, remote } = await setUp()
  const files = filesIn(join(repository, 'test/compatibility/artifact-v1'))
  upload(`ops-record-it-${JSON.parse(files['result.json']).runId}`, files)
  expect((await remote()).data.result).toEqual({ tag: 'v1' })
  expect((await ops('audit', '--remote', '--caller=ci')).stdout).toMatch(
    /deploy \(remote\) +ci +succeeded/,
  )
})
