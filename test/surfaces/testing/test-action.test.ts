import { execFileSync, execSync, spawn } from 'node:child_process'
import fc from 'fast-check'
import { expect, onTestFinished, test, vi } from 'vitest'
import { $ as imported } from 'zx'
import { defineAction, defineWorkflow, OpsError } from '../../../dist/index.js'
import { testAction } from '../../../dist/testing.js'
import { action, createProject, repository } from '../../support/project.js'
import { typeErrors } from '../../support/type-check.js'

const define = (fields) => defineAction({ description: 'Does one thing for a test.', ...fields })
const running = (run, options) => testAction(define({ run }), options)
const anything = () => ''

test('checks inputs and fills in defaults', async () => {
  const script = define({
    cwd: 'docs',
    inputs: {
      count: { type: 'integer', description: 'How many', default: 3, minimum: 1 },
      file: { type: 'path', description: 'Which', required: true },
    },
    run: ({ inputs }) => inputs,
  })
  const run = await testAction(script, { inputs: { file: 'README.md' } })
  expect(run).toMatchObject({ ok: true, error: null, data: { count: 3, file: '../README.md' } })

  const { error } = await testAction(script, { inputs: { count: 0, fiel: 'x' } })
  expect(error.code).toBe('INVALID_INPUT')
  expect(error.message).toMatch(/Did you mean "file"[^]*at least 1[^]*"file" is required/)
})

test('spells a command so that bash would get each value as literal text', async () => {
  const unit = fc.constantFrom(...'a \'"$`\\\n;*(){}#!é')
  const values = fc.sample(fc.string({ unit, maxLength: 8 }), { seed: 1, numRuns: 150 })
  const { commands } = await running(
    async ({ $ }) => {
      for (const v of values) await $`printf '%s|' ${v} "<${v}>" '<${v}>' $'<${v}>' ${[v, v]}`
    },
    { commands: anything },
  )
  const script = commands.map(({ command }) => command).join('\n')
  expect(execFileSync('bash', ['--norc', '-c', script], { encoding: 'utf8' })).toBe(
    values.map((v) => `${v}|<${v}>|<${v}>|<${v}>|${v}|${v}|`).join(''),
  )
})

test.each([
  [({ $ }) => $`echo ${undefined}`, 'is undefined'],
  [({ $ }) => $`echo $(( ${'a[$(id)]'} ))`, 'whole number'],
  [() => new Map(), 'not JSON'],
])('fails on what a real run fails on: %s', async (run, message) => {
  const { error, commands } = await running(run, { commands: anything })
  expect(error.message).toContain(message)
  expect(commands).toEqual([])
})

test('never runs a command that has no mock, and rejects even if the script goes on', async () => {
  const project = createProject()
  const file = project.path('ran')
  const ways = [
    ({ $ }) => $`touch ${file}`,
    ({ $ }) => $({ nothrow: true })`touch ${file}`,
    ({ $ }) => $.sync`touch ${file}`,
    ({ $ }) => $`true`.pipe`touch ${file}`,
    () => imported`touch ${file}`,
    () => execSync(`touch ${file}`),
    () => spawn('touch', [file]),
  ]
  for (const way of ways) {
    const carefree = async (context) => {
      try {
        await way(context)
      } catch {
        return 'went on'
      }
    }
    await expect(running(carefree, { commands: { true: '' } }), String(way)).rejects.toThrow(
      new RegExp(`no mock.*not run:\n  touch ${file}`),
    )
  }
  const command = define({ command: ['touch', file] })
  await expect(testAction(command)).rejects.toThrow('no mock')
  // The test's own commands still run.
  expect((await imported`ls ${project.root}`).stdout).toBe('')
})

test('gives replies as zx results, and records folder, variables and stdin', async () => {
  const run = await running(
    async ({ $, log }) => {
      log('step %d', 1)
      return [
        (await $({ cwd: 'docs', env: { A: '1' }, input: 'in' })`list`.quiet()).lines(),
        (await $`list`.pipe`count`).stdout,
        (await $`broken`.nothrow()).exitCode,
        $.sync({ quiet: true })`count`.stdout,
        await $`broken`.quiet().pipe`count`.quiet().then(String, ({ exitCode }) => exitCode),
      ]
    },
    { commands: { list: 'a\nb\n', count: '2\n', broken: { stderr: 'oh\n', exitCode: 3 } } },
  )
  expect(run.data).toEqual([['a', 'b'], '2\n', 3, '2\n', 3])
  expect(run.logs).toBe('step 1\n2\noh\n')
  expect(run.commands.slice(0, 3)).toMatchObject([
    { command: 'list', cwd: `${repository}docs`, env: { A: '1' }, stdin: 'in' },
    { command: 'list', stdin: '' },
    { command: 'count', stdin: 'a\nb\n' },
  ])
})

test('reports a failed command with the line of the script', async () => {
  const { error } = await running(({ $ }) => $`make`, {
    commands: { make: { stderr: 'No rule\n', exitCode: 2 } },
  })
  expect(error.message).toMatch(/test-action\.test\.ts:\d+:\d+ `make` exited with code 2:\nNo rule/)
})

test('answers under fake timers', async () => {
  vi.useFakeTimers()
  onTestFinished(() => void vi.useRealTimers())
  expect((await running(({ $ }) => $`date`, { commands: { date: 'now' } })).data).toBe('now')
})

test('keeps the mocks of runs that overlap apart', async () => {
  const twice = async () => (await imported`who`).stdout + (await imported`who`).stdout
  const runs = await Promise.all(['a', 'b'].map((who) => running(twice, { commands: { who } })))
  expect(runs.map(({ data }) => data)).toEqual(['aa', 'bb'])
})

test('mocks a command string or array, and parses and checks its output', async () => {
  const fields = {
    inputs: { names: { type: 'string', list: true, description: 'Who', default: ['a b', 'c'] } },
    outputFormat: 'json',
    outputSchema: { type: 'object', required: ['n'] },
  }
  const array = await testAction(define({ ...fields, command: ['greet', '${names}'] }), {
    commands: { "greet 'a b' c": '{"n":2}' },
  })
  expect(array.data).toEqual({ n: 2 })

  const text = await testAction(define({ ...fields, command: 'greet "$INPUT_NAMES"' }), {
    commands: { 'greet "$INPUT_NAMES"': '{}' },
  })
  expect(text.commands[0].env.INPUT_NAMES).toBe('["a b","c"]')
  expect(text.error).toMatchObject({ code: 'BAD_OUTPUT', message: expect.stringContaining("'n'") })
})

test('gives only declared secrets, never real ones, and masks them', async () => {
  const script = define({
    secrets: ['HOME', 'EXTRA?'],
    run: ({ secrets, log }) => (log(secrets.HOME), secrets),
  })
  expect((await testAction(script)).error.code).toBe('MISSING_SECRET')
  const run = await testAction(script, { secrets: { HOME: 'Hunter-22', OTHER: 'x' } })
  expect([run.data, run.logs]).toEqual([{ HOME: '***' }, '***\n'])
})

test('mocks runAction, within calls', async () => {
  const script = define({
    calls: ['db:migrate'],
    inputs: { id: { type: 'string', description: 'Which', default: 'db/migrate' } },
    run: ({ runAction, inputs }) => runAction(inputs.id, { to: 7 }),
  })
  const withMock = (mock) => testAction(script, { actions: { 'db-migrate': mock } })
  expect(await withMock(({ to }) => ({ at: to }))).toMatchObject({
    data: { at: 7 },
    actions: [{ id: 'db-migrate', inputs: { to: 7 } }],
  })
  const locked = new OpsError('Locked', { retryable: true, data: 6 })
  expect(await withMock(() => Promise.reject(locked))).toMatchObject({
    data: 6,
    error: { code: 'FAILED', message: 'Locked', retryable: true },
  })
  await expect(withMock(({ to }) => expect(to).toBe(8))).rejects.toThrow('to be 8')
  await expect(testAction(script)).rejects.toThrow("runAction('db-migrate') has no mock")
  const other = await testAction(script, { inputs: { id: 'deploy' }, actions: { deploy: 1 } })
  expect(other.error.code).toBe('DENIED')
})

test('gives github and hook', async () => {
  const run = ({ github, hook }) => [github().owner, hook.args]
  const hook = { name: 'commit-msg', args: ['file'], stdin: '' }
  const github = { octokit: {}, owner: 'acme', repo: 'app' }
  expect((await running(run, { hook, github })).data).toEqual(['acme', ['file']])
  await expect(running(run, { hook })).rejects.toThrow('github() has no mock')
})

test('rejects what is no sound action', async () => {
  await expect(testAction(define({ command: 'x', agenTool: true }))).rejects.toThrow('"agentTool"')
  await expect(testAction(defineWorkflow({ description: 'x', steps: {} }))).rejects.toThrow('steps')
  await expect(testAction({ default: {} })).rejects.toThrow('default export')
  const tool = define({ command: 'x', agentTool: true })
  expect((await testAction(tool, { commands: anything })).ok).toBe(true)
})

test('types the inputs', async () => {
  const using = (options) =>
    `import { testAction } from 'ops-as-code/testing'; import script from './.ops/a.js'
    await testAction(script, ${options})`
  const project = createProject({
    '.ops/a.ts': action(
      "inputs: { env: { type: 'choice', options: ['dev'], description: 'x' } }, run: () => 1",
    ),
    'good.ts': using("{ inputs: { env: 'dev' }, actions: { a: ({ x }) => x, b: [1], c: null } }"),
    'value.ts': using("{ inputs: { env: 'prod' } }"),
    'name.ts': using("{ inputs: { nev: 'dev' } }"),
  })
  expect(Object.keys(typeErrors(project))).toEqual(['name.ts', 'value.ts'])
})

test.each([
  ['process.exitCode', () => void (process.exitCode = 3), 'process.exitCode to 3'],
  ['process.exit', () => process.exit(4), 'code 4'],
  ['a command that is not awaited', ({ $ }) => void $`broken`, '`broken` exited'],
  ['the first part of a pipe', ({ $ }) => $`broken`.pipe`fine`, '`broken` exited'],
])('%s fails the run, as it does a real one', async (_, run, message) => {
  const definition = defineAction({ description: 'Fails in some way. Returns nothing.', run })
  const { error } = await testAction(definition, {
    commands: { broken: { exitCode: 2 }, fine: '' },
  })
  expect([error?.message, process.exitCode]).toEqual([expect.stringContaining(message), undefined])
})

test("takes an environment's name and env from the config, and runs no source", async () => {
  const config = {
    environments: {
      dev: {},
      prod: { env: { URL: 'eu/${env:DB_PASSWORD}' }, secretSources: { DB_PASSWORD: 'exit 1' } },
    },
  }
  const script = define({
    inputs: { env: { type: 'environment', description: 'Where to', default: 'dev' } },
    secrets: ['DB_PASSWORD'],
    command: ['ship', '${env}'],
  })
  const options = { config, commands: anything, secrets: { DB_PASSWORD: 'pw' } }
  for (const choice of [{ inputs: { env: 'prod' } }, { environment: 'prod' }]) {
    const { commands } = await testAction(script, { ...options, ...choice })
    expect(commands).toMatchObject([{ command: 'ship prod', env: { URL: 'eu/pw' } }])
  }
  const codeOf = async (more) => (await testAction(script, { ...options, ...more })).error?.code
  expect(await codeOf({ inputs: { env: 'qa' } })).toBe('INVALID_INPUT')
  expect(await codeOf({ inputs: { env: 'qa' }, config: undefined })).toBeUndefined()
  expect(await codeOf({ inputs: { env: 'prod' }, secrets: {} })).toBe('MISSING_SECRET')
})

test('confirm() is answered by a mock, and a no holds back what follows', async () => {
  const script = define({
    confirm: { inRun: true },
    secrets: ['DB_PASSWORD'],
    async run({ $, confirm }) {
      await confirm({ question: 'Apply?', details: await $`plan` }).catch(() => {})
      await $`apply`
    },
  })
  const options = { secrets: { DB_PASSWORD: 'kilo-12345678' }, commands: () => '+ kilo-12345678' }
  const yes = await testAction(script, {
    ...options,
    confirm: ({ details }) => details === '+ ***',
  })
  expect([yes.ok, yes.commands.length]).toEqual([true, 2])
  expect(yes.questions).toEqual([{ question: 'Apply?', details: '+ ***' }])

  const no = await testAction(script, { ...options, confirm: false })
  expect([no.error.code, no.commands.length]).toEqual(['DENIED', 1])
  await expect(testAction(script, options)).rejects.toThrow('confirm() has no mock')
})
