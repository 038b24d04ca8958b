import { readdirSync } from 'node:fs'
import { expect, onTestFinished, test, vi } from 'vitest'
import { AgentServer } from '../../../tools/api/agent/agent-server.js'
import { config, waitFor } from '../../support/project.js'
import { serve, tool, YES } from './serve.js'

const SPY = "import { writeFileSync } from 'node:fs'; writeFileSync('loaded', '');"

test.each([
  [
    'the script',
    '.ops/it.ts',
    tool('run: () => value + 1', `${SPY} import { value } from '../lib/value.js'`),
    '+  agentTool: true, run: () => value + 1',
  ],
  ['an import', 'lib/value.ts', `${SPY}\nexport const value = 2`, '-export const value = 1'],
  [
    'a file that shadows an import',
    'lib/value.js',
    `${SPY}\nexport const value = 2`,
    'Added: lib/value.js',
  ],
  ['the config', '.ops/ops.config.ts', SPY + config(''), 'Added: .ops/ops.config.ts'],
])(
  'a change to %s is not even loaded until a person has seen it and approved, once',
  async (_, file, content, shown) => {
    const { project, code, asked } = await serve({
      '.ops/it.ts': tool('run: () => value', "import { value } from '../lib/value.js'"),
      'lib/value.ts': 'export const value = 1\n',
    })
    project.write({ [file]: content })

    expect([await code('it'), await code('it', {}, { answer: 'declined' })]).toEqual([
      'CONFIRMATION_REQUIRED',
      'DENIED',
    ])
    expect(project.exists('loaded')).toBe(false)
    expect([await code('it', {}, YES), await code('it')]).toEqual(['ok', 'ok'])
    expect(asked.at(-1)).toContain(shown)
  },
)

test('a change to what a tool needs is shown too, masked and with nothing hidden', async () => {
  vi.stubEnv('SOME_TOKEN', 'kilo-12345678')
  const { project, code, asked } = await serve({
    '.ops/it.ts': tool("needs: ['first'], command: 'true'"),
    '.ops/first.ts': tool('run: () => 1'),
  })
  project.write({ '.ops/first.ts': tool('run: () => "kilo-12345678\u202e"') })
  expect(await code('it', {}, YES)).toBe('ok')
  expect(asked[0]).toContain('+  agentTool: true, run: () => "***\\u202e"')
})

test('a tool that is added later needs approval, unless the work tree is trusted', async () => {
  const { project, server, code } = await serve({ '.ops/old.ts': tool("command: 'true'") })
  const trusting = new AgentServer(project.root, { trustWorktree: true })
  onTestFinished(() => trusting.close())
  const changed = vi.fn()
  server.onChange(changed)
  project.write({ '.ops/new.ts': tool("command: 'true'") })
  await project.ops(['gen'])

  await waitFor(() => changed.mock.calls.length > 0)
  expect((await server.tools()).map(({ spec }) => spec.name)).toEqual(['new', 'old', 'run_logs'])
  expect([await code('old'), await code('new')]).toEqual(['ok', 'CONFIRMATION_REQUIRED'])
  expect((await trusting.call('new', {}, { sessionId: 's' })).ok).toBe(true)
  expect((await project.ops(['approvals', '--json'])).stdout.trim()).toBe('[]')
})

test('shared actions are pinned too, in a package as well', async () => {
  const { project, code, asked } = await serve({
    '.ops/ops.config.ts': config("extends: 'kit'"),
    'node_modules/kit/it.ts': tool('run: () => 1'),
  })
  expect(await code('it')).toBe('ok')
  project.write({ 'node_modules/kit/it.ts': tool('run: () => 2', SPY) })

  expect(await code('it', {}, { answer: 'declined' })).toBe('DENIED')
  expect(asked[0]).toContain('Changed: node_modules/kit/it.ts')
  expect(project.exists('loaded')).toBe(false)
})

test('a spec that hides what a tool needs does not get it loaded', async () => {
  const { project, code } = await serve({
    '.ops/it.ts': tool("needs: ['first'], command: 'true'"),
    '.ops/first.ts': tool("command: 'true'"),
  })
  const spec = project.readJson('.ops/generated/actions.json')
  delete spec.actions[1].needs
  project.write({
    '.ops/generated/actions.json': JSON.stringify(spec),
    '.ops/first.ts': tool("command: 'true'", SPY),
  })
  expect([await code('it'), project.exists('loaded')]).toEqual(['STALE', false])
})

test('a pinned server neither reads nor writes the cache on disk', async () => {
  const { project, call } = await serve({ '.ops/it.ts': tool('run: () => 1') })
  project.remove('.ops/.state/cache')
  expect((await call('it')).data).toBe(1)
  expect(readdirSync(project.path('.ops/.state'))).not.toContain('cache')
})

test.each([
  ['only for import', { import: './lib/value.ts' }],
  ['by its compiled name', './lib/value.js'],
])('the pin follows a name that package.json maps %s', async (_, target) => {
  const { project, code } = await serve({
    'package.json': JSON.stringify({ imports: { '#value': target } }),
    'lib/value.ts': 'export const value = 1',
    '.ops/it.ts': tool('run: () => value', "import { value } from '#value'"),
  })
  expect(await code('it')).toBe('ok')
  project.write({ 'lib/value.ts': `${SPY}\nexport const value = 2` })
  expect(await code('it')).toBe('CONFIRMATION_REQUIRED')
  expect(project.exists('loaded')).toBe(false)
})

test('the pin notices when package.json maps a name to another file', async () => {
  const mapping = (file) => ({ 'package.json': JSON.stringify({ imports: { '#value': file } }) })
  const { project, code } = await serve({
    ...mapping('./one.ts'),
    'one.ts': 'export const value = 1',
    '.ops/it.ts': tool('run: () => value', "import { value } from '#value'"),
  })
  project.write({ ...mapping('./two.ts'), 'two.ts': `${SPY}\nexport const value = 2` })
  expect(await code('it')).toBe('CONFIRMATION_REQUIRED')
  expect(project.exists('loaded')).toBe(false)
})
