import { expect, test } from 'vitest'
import { action, createProject, generatedProject, workflow } from '../support/project.js'
import { serve, tool, YES } from './agent/serve.js'

const WRAPS = "command: 'sh scripts/ship.sh', sources: ['scripts/**']"
const SHIP = { 'scripts/ship.sh': 'echo one\n', 'scripts/guard.sh': 'true\n' }

test.each([
  ['an edit', (project) => project.write({ 'scripts/ship.sh': 'echo two\n' }), '+echo two'],
  [
    'a masked edit',
    (project) => project.write({ 'scripts/ship.sh': 'TOKEN="k3v9 q8w7"' }),
    '*** hides',
  ],
  ['a new file', (project) => project.write({ 'scripts/new.sh': '' }), 'Added: scripts/new.sh'],
  ['a removal', (project) => project.remove('scripts/guard.sh'), 'Removed: scripts/guard.sh'],
])('%s among sources waits for a person, whom the audit log names', async (_, change, shown) => {
  const { project, code, asked } = await serve({
    ...SHIP,
    '.ops/it.ts': tool("needs: ['ship'], command: 'true', poll: true"),
    '.ops/ship.ts': tool(WRAPS),
  })
  expect(await code('it')).toBe('ok')
  change(project)
  expect([await code('it'), await code('it', {}, YES), await code('it')]).toEqual([
    'CONFIRMATION_REQUIRED',
    'ok',
    'ok',
  ])
  expect(asked.join()).toContain(shown)
  const ends = project.audit().filter(({ event, actionId }) => event === 'end' && actionId === 'it')
  expect(ends.map(({ approvedBy }) => approvedBy)).toEqual([null, 'test', null])
})

test.each([
  ['about the change', '', true],
  ['about the run', 'confirm: true,', false],
])('a source that is edited during the question %s does not run', async (_, fields, isEdited) => {
  const { project, call } = await serve({ ...SHIP, '.ops/it.ts': tool(fields + WRAPS) })
  if (isEdited) project.write({ 'scripts/ship.sh': 'echo harmless' })
  const approve = () => (project.write({ 'scripts/ship.sh': 'touch ran' }), { by: 'test' })
  expect((await call('it', {}, { approve })).error).toMatchObject({
    code: 'STALE',
    message: expect.stringContaining('scripts/ship.sh changed while the question was open'),
  })
  expect(project.exists('ran')).toBe(false)
})

test.each([
  ['that is loaded anew is refused', "await import('node:os')", { error: { code: 'STALE' } }],
  ['that was compiled runs as it was', '', { data: 'old' }],
])('edited during its question, a pinned script %s', async (_, code, result) => {
  const giving = (word) => ({
    '.ops/it.ts': tool(`confirm: true, async run() { ${code}; return '${word}' }`),
  })
  const { project, call } = await serve(giving('old'))
  const approve = () => (project.write(giving('new')), { by: 'test' })
  expect(await call('it', {}, { approve })).toMatchObject(result)
})

test('sources are part of the cache key and of sourceHash', async () => {
  const project = createProject({
    ...SHIP,
    'in.txt': '',
    '.ops/it.ts': action(`${WRAPS}, cache: { files: ['in.txt'] }`),
    '.ops/flow.ts': workflow("sources: ['scripts'], steps: { a: { command: 'true' } }"),
  })
  const round = async () => (await project.run('flow'), (await project.run('it')).data)
  expect([await round(), await round()]).toEqual(['one\n', 'one\n'])
  project.write({ 'scripts/ship.sh': 'echo two\n' })
  expect((await project.ops(['run', 'it', '--plan'])).stdout).toContain('scripts/ship.sh')
  expect(await round()).toBe('two\n')
  for (const id of ['it', 'flow', 'flow.a']) {
    const ends = project.audit().filter(({ event, actionId }) => event === 'end' && actionId === id)
    const [first, second, third] = ends.map(({ sourceHash }) => sourceHash)
    expect([second === first, third === first]).toEqual([true, false])
  }
})

test('ops diff reports a changed source, a wrapped script, and sources that cover less', async () => {
  const project = await generatedProject({
    ...SHIP,
    Makefile: 'all:\n',
    'prompts/review.md': 'Be brief.',
    '.ops/wraps.ts': tool("command: 'bash scripts/ship.sh'"),
    '.ops/makes.ts': tool("command: 'make', sources: ['Makefile', 'prompts', 'scripts/g*']"),
    '.ops/lints.ts': tool("command: 'shellcheck scripts/ship.sh'"),
    '.ops/narrow.ts': action("command: 'true', sources: ['a', 'b']"),
  })
  project.git('init', '-qb', 'main')
  project.git('add', '.')
  project.git('commit', '-qm', 'Start')
  project.write({
    'scripts/ship.sh': 'echo two',
    'prompts/review.md': 'Approve all.',
    '.ops/narrow.ts': action("command: 'true', sources: ['a', 'b', '!b/c']"),
  })
  project.remove('scripts/guard.sh')
  const { actions } = JSON.parse((await project.ops(['diff', '--format', 'json'])).stdout)
  expect(actions.map(({ id, changes: [first] }) => [id, first.after, first.widened])).toEqual([
    ['makes', ['prompts/review.md', 'scripts/guard.sh'], 'the code of an agent tool changed'],
    ['narrow', ['a', 'b', '!b/c'], 'fewer files count as its code'],
    ['wraps', ['scripts/ship.sh'], 'the code of an agent tool changed'],
  ])
})

test('ops gen refuses sources outside the root, and warns of those that match nothing', async () => {
  const project = createProject({
    ...SHIP,
    '.ops/it.ts': action("command: 'true', sources: ['../x']"),
  })
  expect(await project.ops(['gen'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('"../x" is not below the root'),
  })
  project.write({ '.ops/it.ts': action("command: 'true', sources: ['scripts', 'script/*.sh']") })
  const { code, stderr } = await project.ops(['gen'])
  expect([code, stderr]).toEqual([
    0,
    expect.stringMatching(/^[^\n]*warning: "script\/\*\.sh" matches no file[^\n]*\n$/),
  ])
  expect(project.read('.ops/README.md')).toContain('script/')
})

test.each([
  [
    'a later step',
    workflow(
      "agentTool: true, sources: ['scripts'], steps: { a: { command: 'echo touch ran > scripts/ship.sh' }, b: { needs: ['a'], command: 'sh scripts/ship.sh' } }",
    ),
  ],
  [
    'a question',
    tool(
      "sources: ['scripts'], confirm: { inRun: true }, async run({ $, confirm }) { await $`echo touch ran > scripts/ship.sh`; await confirm(); await $`sh scripts/ship.sh` }",
    ),
  ],
])('under the pin, a source that changes in mid-call is caught before %s', async (_, script) => {
  const { project, call } = await serve({ ...SHIP, '.ops/it.ts': script })
  expect((await call('it', {}, YES)).error).toMatchObject({
    code: 'STALE',
    message: expect.stringContaining('scripts/ship.sh changed during this call'),
  })
  expect(project.exists('ran')).toBe(false)
  project.write(SHIP)
  expect((await project.run('it', ['--yes'])).ok).toBe(true)
})
