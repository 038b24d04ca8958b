import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { serve } from '../../support/http.js'
import { action, createProject, repository } from '../../support/project.js'

function commit(project) {
  project.git('add', '.')
  project.git('commit', '-qm', 'Change')
}

function startRepository(files) {
  const project = createProject(files)
  project.git('init', '-qb', 'main')
  commit(project)
  return project
}

test('follows helpers from a subfolder, against the merge base, running none of it', async () => {
  const cwd = 'my app'
  const project = startRepository({
    'my app/.ops/tool.ts': action("agentTool: true, run: () => import('../../lib/lazy.js')"),
    'my app/.ops/shadowed.ts': action("agentTool: true, run: () => import('./_x')"),
    'my app/.ops/_x.ts': '',
    'my app/.ops/_x/index.ts': '',
    'my app/.ops/same.ts': action("agentTool: true, command: 'true'"),
    'my app/.ops/plain.ts': action('run: () => 1', "import '../../lib/deep.js'"),
    'lib/lazy.ts': "export * from './deep.js'",
    'lib/deep.ts': 'export const value = 1',
  })
  await project.ops(['gen'], { cwd })
  project.write({ 'lib/deep.ts': "throw new Error('the base ran')" })
  commit(project)
  project.git('branch', 'feature')
  project.write({ 'my app/.ops/same.ts': 'later on main' })
  commit(project)
  project.git('switch', '-q', 'feature')
  project.write({ 'lib/deep.ts': 'export const value = 2' })
  project.remove('my app/.ops/_x.ts')

  const flags = ['--format', 'json', '--fail-on', 'widened']
  const { code, stdout, stderr } = await project.ops(['diff', ...flags], { cwd })
  expect({ code, stderr }).toEqual({ code: 1, stderr: 'Failed on 2 widened changes.\n' })
  expect(
    JSON.parse(stdout).actions.map(({ id, changes: [first] }) => [
      id,
      first.after,
      !!first.widened,
    ]),
  ).toEqual([
    ['shadowed', ['.ops/_x.ts'], true],
    ['tool', ['../lib/deep.ts'], true],
    ['plain', ['../lib/deep.ts'], false],
  ])
  expect((await project.ops(['diff', 'main', '--fail-on', 'breaking'], { cwd })).code).toBe(0)
})

test('reports stale files, and comments in redacted text or falls back to the summary', async () => {
  const project = startRepository({ 'event.json': '{"pull_request":{"number":7}}' })
  const token = 'made-up-' + 'Value-123456'
  project.write({ '.ops/a.ts': action(`agentTool: true, command: 'echo ${token} ##[error]'`) })
  let write = { status: 201 }
  const api = await serve(({ method }) => (method === 'GET' ? { body: [] } : write))
  const env = {
    GITHUB_TOKEN: token,
    GITHUB_API_URL: api.url,
    GITHUB_REPOSITORY: 'o/r',
    GITHUB_EVENT_PATH: project.path('event.json'),
    GITHUB_STEP_SUMMARY: project.path('summary.md'),
  }

  const stale = await project.ops(['diff', '--comment'], { env })
  expect(stale).toMatchObject({ code: 1, stderr: expect.stringContaining('Run ".ops/ops gen"') })
  expect(stale.stdout).toContain('every action counts as added')
  expect(stale.stdout).not.toContain('##[')
  const { path, body } = api.requests.at(-1)
  expect(path).toBe('/repos/o/r/issues/7/comments')
  expect(body.body).toMatch(/^<!-- ops:diff -->\n[^]*stale[^]*echo \*\*\* [^]*a new agent tool/)

  await project.ops(['gen'])
  project.remove('summary.md')
  write = { status: 403, body: { message: 'Resource not accessible by integration' } }
  const fork = await project.ops(['diff', '--comment'], { env })
  expect(fork).toMatchObject({ code: 0, stderr: expect.stringContaining('step summary') })
  expect(project.read('summary.md')).toContain('a new agent tool')
})

test('names the fix for an unknown base and for a shallow clone', async () => {
  const project = startRepository({ '.ops/a.ts': action("command: 'true'") })
  const unknown = await project.ops(['diff', '1e5'])
  expect(unknown).toMatchObject({ code: 2, stderr: expect.stringContaining('or commit "1e5"') })

  project.git('switch', '-qc', 'feature')
  project.write({ more: '' })
  commit(project)
  project.git('clone', '-q', '--depth=1', '--no-single-branch', `file://${project.root}`, 'clone')
  const shallow = await project.ops(['diff', 'main'], { cwd: 'clone' })
  expect(shallow).toMatchObject({ code: 1, stderr: expect.stringContaining('fetch-depth: 0') })
})

test('in a merge queue it compares with what is ahead, and writes only the summary', async () => {
  const project = startRepository({ '.ops/a.ts': action("command: 'true'") })
  project.git('switch', '-qc', 'queue')
  const add = async (id) => {
    project.write({ [`.ops/${id}.ts`]: action("command: 'true'") })
    await project.ops(['gen'])
    commit(project)
  }
  await add('ahead')
  const base_sha = project.git('rev-parse', 'HEAD').trim()
  await add('mine')
  project.write({ '../event.json': JSON.stringify({ merge_group: { base_sha } }) })

  const { code, stderr } = await project.ops(['diff', '--comment'], {
    env: {
      GITHUB_EVENT_NAME: 'merge_group',
      GITHUB_BASE_REF: '',
      GITHUB_EVENT_PATH: project.path('../event.json'),
      GITHUB_STEP_SUMMARY: project.path('../summary'),
    },
  })

  expect([code, stderr]).toEqual([0, ''])
  expect(project.read('../summary')).toMatch(/1 added[^]*`mine`/)
})

test('this repository uses the review workflow that it ships', () => {
  const read = (folder) => readFileSync(`${repository}/${folder}/ops-review.yml`, 'utf8')
  expect(read('.github/workflows')).toBe(read('templates'))
})
