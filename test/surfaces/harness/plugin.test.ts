import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { Context } from '@deepseek-ai/cordis'
import systemPrompt from '@deepseek-ai/dsh-system-prompt'
import tools from '@deepseek-ai/dsh-tools'
import { expect, onTestFinished, test, vi } from 'vitest'
import * as plugin from '../../../harness/index.js'
import { findOnPath, testWith } from '../../support/programs.js'
import {
  action,
  createProject,
  generatedProject,
  isAlive,
  repository,
  waitFor,
} from '../../support/project.js'

const FILES = {
  '.ops/greet.ts': action(`agentTool: true, effect: 'read', command: 'echo hi $INPUT_WHO',
    inputs: { who: { type: 'string', description: 'Whom', required: true } },`),
  '.ops/fail.ts': action(`agentTool: true, panelEntry: false, command: 'echo broke; exit 7',`),
  '.ops/wait.ts': action(`agentTool: true, command: 'echo $$ > p; mv p pid; exec sleep 60',`),
  '.ops/db/wipe.ts': action(`agentTool: true, effect: 'destructive', command: 'touch wiped',`),
}

/** The built plugin in the real tool registry. `services` stand in for the person and the web. */
async function mount(project, services = {}, config = {}) {
  const stderr = vi.spyOn(process.stderr, 'write').mockReturnValue(true)
  onTestFinished(() => stderr.mockRestore())
  const context = new Context()
  await context.plugin(systemPrompt)
  await context.plugin(tools)
  let command
  context.provide('commands', { register: (definition) => void (command = definition) })
  for (const [name, service] of Object.entries(services)) context.provide(name, service)
  const module = pathToFileURL(join(repository, 'dist/harness.js')).href
  const fiber = await context.plugin(plugin, { module, root: project.root, ...config })
  onTestFinished(() => fiber.dispose())

  const agentIn = (cwd) => ({ session: { header: { id: 'conversation', cwd } } })
  return {
    context,
    fiber,
    warnings: () => stderr.mock.calls.join(''),
    names: () => context.tools.schemas().map(({ name }) => name),
    call: (name, args = {}, { cwd = project.root, signal = new AbortController().signal } = {}) =>
      context.tools.execute({ callId: 'call', name, arguments: args, signal, agent: agentIn(cwd) }),
    slash: (rawInput, cwd = project.root) =>
      command.handler({ rawInput, agent: agentIn(cwd), signal: new AbortController().signal }),
  }
}

test('draws calls as terminal cards, and lets only read tools overlap', async () => {
  const { context, call } = await mount(await generatedProject(FILES))
  const [greet, fail] = ['ops_greet', 'ops_fail'].map((name) => context.tools.get(name))

  expect([greet.isConcurrencySafe({}), fail.isConcurrencySafe({})]).toEqual([true, false])
  expect(greet.presentCall({ who: 'you' }).title).toBe(`.ops/ops call greet '{"who":"you"}'`)
  expect(greet.presentResult({}, await call('ops_greet', { who: 'you' }))).toEqual({
    card: 'terminal',
    output: 'hi you',
    exitCode: 0,
  })
  expect(fail.presentResult({}, await call('ops_fail'))).toMatchObject({
    output: expect.stringMatching(/^broke\nFAILED: /),
    exitCode: 7,
  })
  for (const text of ['Error: cancelled', '{}', 'null']) {
    expect(fail.presentResult({}, { content: [{ type: 'text', text }] })).toBeUndefined()
  }
})

test('lets a number that is sent as a string through to ops', async () => {
  const count = action(`agentTool: true, run: ({ inputs }) => inputs.count + 1,
    inputs: { count: { type: 'integer', description: 'How many' } },`)
  const { call } = await mount(await generatedProject({ '.ops/count.ts': count }))
  expect((await call('ops_count', { count: '5' })).value).toMatchObject({ data: 6 })
})

test('answers bad arguments with a Result that the model can act on', async () => {
  const { call } = await mount(await generatedProject(FILES))
  for (const [args, code] of [
    [{}, 'INVALID_INPUT'],
    [{ who: 'you', extra: 1 }, 'INVALID_INPUT'],
    [{ who: ['you'] }, 'INVALID_INPUT'],
    ['{"who": ', 'INVALID_INPUT'],
    [{ who: 'x'.repeat(2_000_000) }, 'LIMIT_EXCEEDED'],
  ]) {
    expect((await call('ops_greet', args)).value.error.code).toBe(code)
  }
})

test('serves a subfolder, and refuses and records a call from another workspace', async () => {
  const project = await generatedProject({ ...FILES, 'src/a': '', 'nested/.ops/a': '' })
  const { call, slash } = await mount(project)
  const greetFrom = async (cwd) => (await call('ops_greet', { who: 'you' }, { cwd })).value

  expect(await greetFrom(project.path('src'))).toMatchObject({ ok: true })
  for (const cwd of [createProject().root, project.path('nested'), project.path('gone')]) {
    expect((await greetFrom(cwd)).error.code).toBe('DENIED')
    expect(project.audit().at(-1)).toMatchObject({ event: 'refused', sessionId: 'conversation' })
    expect((await slash(' greet {"who":"you"}', cwd)).text).toContain('DENIED')
  }
})

test('runs a guarded tool only on "allowed-once", whatever a hook allows', async () => {
  const project = await generatedProject(FILES)
  const request = vi.fn()
  const { context, call } = await mount(project, { approval: { request } })
  context.on('tools/pre-execute', async () => ({ kind: 'allow' }))

  request.mockResolvedValueOnce('rejected').mockRejectedValueOnce(new Error('no open turn'))
  expect((await call('ops_db_wipe')).value.error.code).toBe('DENIED')
  expect((await call('ops_db_wipe')).value.error.code).toBe('CONFIRMATION_REQUIRED')
  expect(project.exists('wiped')).toBe(false)
  request.mockResolvedValueOnce('allowed-once')
  await call('ops_db_wipe')
  expect(project.exists('wiped')).toBe(true)
})

test('runs nothing where the sandbox mode cannot be enforced', async () => {
  const policy = { mode: 'workspace-write' }
  const { call } = await mount(await generatedProject(FILES), {
    sandboxPolicy: { resolve: () => policy },
  })
  expect((await call('ops_greet', { who: 'you' })).value.error.code).toBe('UNAVAILABLE')
  policy.mode = 'danger-full-access'
  expect((await call('ops_greet', { who: 'you' })).value.ok).toBe(true)
})

const sandboxTest = testWith(findOnPath('bwrap'), 'Install bubblewrap.')

sandboxTest("starts nothing where an action's sandbox cannot start inside Harness's", async () => {
  const project = await generatedProject({
    '.ops/first.ts': action(`agentTool: true, command: ': > ran',`),
    '.ops/it.ts': action(`agentTool: true, sandbox: {}, needs: ['first'], command: 'true',`),
  })
  let around = 'bwrap --dev-bind / / --unshare-user --disable-userns --'
  const { call } = await mount(project, {
    sandboxPolicy: { resolve: () => ({ mode: 'workspace-write' }) },
    sandbox: { confine: (argv) => ({ argv: [...around.split(' '), ...argv] }) },
  })
  expect((await call('ops_it')).value.error.message).toContain('inside that of this conversation')
  expect(project.exists('ran')).toBe(false)
  around = 'env'
  expect((await call('ops_it')).value.ok).toBe(true)
})

test('stops the process of a call that is cancelled', async () => {
  const project = await generatedProject(FILES)
  const { call } = await mount(project)
  const controller = new AbortController()
  const calling = call('ops_wait', {}, { signal: controller.signal })
  await waitFor(() => project.exists('pid'))
  controller.abort()
  await calling

  expect(isAlive(project.read('pid'))).toBe(false)
  expect(project.audit().at(-1).errorCode).toBe('CANCELLED')
})

test('outlives a damaged catalog, follows ops gen, and takes its tools away when unloaded', async () => {
  const project = await generatedProject(FILES)
  project.write({ '.ops/generated/actions.json': '<<<<<<< HEAD' })
  const { names, warnings, fiber } = await mount(project)
  expect(warnings()).toContain('Run ".ops/ops gen"')

  await project.ops(['gen'])
  await waitFor(() => names().includes('ops_fail'))
  project.remove('.ops/fail.ts')
  await project.ops(['gen'])
  await waitFor(() => !names().includes('ops_fail'))
  expect(names()).toContain('ops_greet')

  await fiber.dispose()
  expect(names()).toEqual([])
})

test('warns, and does not throw, without .ops/ or with an unknown toolset', async () => {
  expect((await mount(createProject({ '.git/HEAD': '' }))).warnings()).toContain('no .ops/ folder')
  const { warnings, names } = await mount(await generatedProject(FILES), {}, { toolset: 'nope' })
  expect(warnings()).toContain('nope')
  expect(names()).toEqual([])
})

test('/ops lists and runs the actions of the panel, and asks before a guarded one', async () => {
  const project = await generatedProject(FILES)
  let selected = []
  const ask = vi.fn(async ({ questions: [{ id }] }) => ({ answers: [{ id, selected }] }))
  const { slash } = await mount(project, { userQuestions: { ask } })

  const { text } = await slash('')
  expect(text.split('\n').map((line) => line.split(' - ')[0])).toEqual([
    '/ops db-wipe',
    '/ops greet {who}',
    '/ops wait',
  ])
  expect(await slash(' greet {"who": "you"}')).toEqual({ kind: 'success', text: 'hi you' })
  expect((await slash(' greet {who: you}')).text).toContain('not valid JSON')
  expect((await slash(' fail')).text).toContain('DENIED')
  expect((await slash(' gret')).text).toContain('no action "gret". Did you mean "greet"')
  expect([(await slash(' list')).text, (await slash(' run greet --who=me')).text]).toEqual([
    text,
    'hi me',
  ])

  for (selected of [[], ['Cancel']]) expect((await slash(' db:wipe')).kind).toBe('error')
  expect(project.exists('wiped')).toBe(false)
  selected = ['Run']
  expect((await slash(' db:wipe')).kind).toBe('success')
  expect(ask.mock.lastCall[0].questions[0].detail).toMatch(/^```\n.*effect: destructive/)
  expect(project.audit().at(-1)).toMatchObject({ caller: 'panel', approvedBy: 'harness' })
})

test('/ops takes inputs as "ops run" does, and says what it does not take', async () => {
  const project = await generatedProject({
    'src/a.txt': '',
    '.ops/copy.ts': action(`agentTool: true, aliases: ['cp'], run: ({ inputs }) => inputs, inputs: {
      files: { type: 'path', description: 'Which', list: true, positional: true },
      dryRun: { type: 'boolean', description: 'Only say' },
      count: { type: 'integer', description: 'How often' },
      note: { type: 'string', description: 'Why' },
    },`),
    '.ops/greet.ts': FILES['.ops/greet.ts'],
  })
  const { slash } = await mount(project)
  const reply = async (line) => (await slash(` ${line}`, project.path('src'))).text

  expect(
    JSON.parse(await reply(`copy a.txt *.md --dry-run --count 2 --note="$HOME {it's}"`)),
  ).toEqual({
    files: ['src/a.txt', 'src/*.md'],
    dryRun: true,
    count: 2,
    note: "$HOME {it's}",
  })
  expect(JSON.parse(await reply('cp --json'))).toMatchObject({ ok: true, actionId: 'copy' })
  expect(await reply('copy --help')).toContain('--count=<integer>  How often')
  for (const [line, said] of [
    ['copy --cuont=2', 'Did you mean "--count"'],
    ['greet --who=me copy', '/ops runs one action'],
    ['copy --yes', 'Harness asks for each approval'],
    ['copy --plan', 'in a terminal'],
    ['--count=2', 'needs an id'],
    ['--stop', 'No /ops run'],
    ...["--note=it's", '--note a #12', '> out', '; greet', '&', '\ngreet'].map((rest) => [
      `copy ${rest}`,
      '/ops is no shell',
    ]),
  ]) {
    expect(await reply(line), line).toContain(said)
  }
  expect(project.audit().filter(({ event }) => event === 'start')).toHaveLength(2)
})

test('stops a /ops run at "/ops --stop", and when the plugin is unloaded', async () => {
  const project = await generatedProject(FILES)
  const { slash, fiber } = await mount(project)
  for (const stop of [() => slash(' --stop'), () => fiber.dispose()]) {
    const running = slash(' wait')
    await waitFor(() => project.exists('pid'))
    await stop()
    expect((await running).text).toContain('CANCELLED')
    expect(isAlive(project.read('pid'))).toBe(false)
    project.remove('pid')
  }
})
