import { chmodSync, readdirSync, statSync, utimesSync } from 'node:fs'
import { expect, onTestFinished, test, vi } from 'vitest'
import { openStoreAt } from '../../../tools/api/store.js'
import { invoke } from '../../../tools/run/invoke.js'
import { isWorthRetrying, pauseAfter } from '../../../tools/run/wrappers/retry.js'
import { action, createProject, opsBin, waitFor, workflow } from '../../support/project.js'

function open(files) {
  const project = createProject(files)
  const store = openStoreAt(project.root)
  const run = (id, inputs, more) => invoke(store, { id, caller: 'cli', inputs, ...more })
  return { project, run, count: (file = 'runs') => project.read(file).length }
}

test.each([
  ['write', { code: 'FAILED', retryable: true }, null, true],
  ['write', { code: 'FAILED' }, 1, false],
  ['write', { code: 'TIMEOUT' }, null, false],
  ['read', { code: 'FAILED' }, 1, true],
  ['read', { code: 'TIMEOUT' }, null, true],
  ['read', { code: 'FAILED' }, null, false],
  ['read', { code: 'BAD_OUTPUT' }, 0, false],
  ['read', { code: 'DENIED' }, 3, false],
  ['read', null, 0, false],
])('a %s action with %j and exit code %s is retried: %s', (effect, error, exitCode, expected) => {
  expect(isWorthRetrying({ error, exitCode }, effect)).toBe(expected)
})

test('the pause doubles from 1 s, varies, and never passes 30 s', () => {
  expect([1, 2, 3].map((attempt) => pauseAfter(attempt, 0))).toEqual([1000, 2000, 4000])
  expect([pauseAfter(1, 1), pauseAfter(5000, 1)]).toEqual([1200, 30_000])
})

test('retry gives up after its attempts, and a workflow repeats only what failed', async () => {
  const { run, count } = open({
    '.ops/never.ts': action(
      "effect: 'read', retry: { maxAttempts: 2 }, command: 'printf x >> never; exit 3'",
    ),
    '.ops/once.ts': action("command: 'printf x >> once'"),
    '.ops/flaky.ts': action(`async run({ $ }) {
      if ((await $\`printf x >> flaky; cat flaky\`).stdout === 'x') throw new OpsError('busy', { retryable: true })
    }`),
    '.ops/flow.ts': workflow(
      "retry: { maxAttempts: 3 }, steps: { a: { uses: 'once' }, b: { uses: 'flaky', needs: ['a'] } }",
    ),
  })
  const [never, flow] = await Promise.all([run('never'), run('flow')])
  expect(never).toMatchObject({ exitCode: 3, logs: expect.stringContaining('attempt 1 of 2') })
  expect(flow.error).toBeNull()
  expect(['never', 'once', 'flaky'].map(count)).toEqual([2, 1, 2])
})

test('a cancel ends the pause between attempts', async () => {
  const { run, count } = open({
    '.ops/it.ts': action(
      "effect: 'read', retry: { maxAttempts: 9 }, command: 'printf x >> runs; false'",
    ),
  })
  const stop = new AbortController()
  const result = await run('it', {}, { signal: stop.signal, onEvent: () => stop.abort() })
  expect([result.error.code, count()]).toEqual(['CANCELLED', 1])
})

const BUILD = `cache: { files: ['src/**'], outputs: ['out'] }, env: { MODE: '\${env:MODE}' },
  inputs: { n: { type: 'integer', description: 'd' } },
  command: 'printf x >> runs; test ! -e fail; cat src/a > out; cat out'`

test('the cache holds until the content, an output, an input, env or the source changes', async () => {
  onTestFinished(() => vi.unstubAllEnvs())
  const { project, run, count } = open({ '.ops/it.ts': action(BUILD), 'src/a': 'one' })
  const hasRun = async (inputs) => {
    const before = count()
    expect((await run('it', inputs)).data).toBe(project.read('src/a'))
    return count() > before
  }
  const changes = {
    'the same size and time': () => {
      const { atime, mtime } = statSync(project.path('src/a'))
      project.write({ 'src/a': 'two' })
      utimesSync(project.path('src/a'), atime, mtime)
    },
    'a new file': () => project.write({ 'src/.hidden': '' }),
    'a removed file': () => project.remove('src/.hidden'),
    'a mode': () => chmodSync(project.path('src/a'), 0o755),
    'an edited output': () => project.write({ out: 'bad' }),
    'a removed output': () => project.remove('out'),
    env: () => vi.stubEnv('MODE', 'fast'),
    source: () => project.write({ '.ops/it.ts': `${action(BUILD)}// more` }),
    'a damaged entry': () => {
      const name = readdirSync(project.path('.ops/.state/cache')).find((file) =>
        file.startsWith('result-'),
      )
      const file = `.ops/.state/cache/${name}`
      project.write({ [file]: project.read(file).replace('"two"', '"bad"') })
    },
  }
  await run('it')
  utimesSync(project.path('src/a'), 1, 1)
  expect(await hasRun()).toBe(false)
  for (const [name, change] of Object.entries(changes)) {
    change()
    expect([await hasRun(), await hasRun()], name).toEqual([true, false])
  }
  expect([await hasRun({ n: 1 }), await hasRun({ n: 1 }), await hasRun()]).toEqual([
    true,
    false,
    false,
  ])
})

test('nothing is kept of a failure, a run that changes its files, an empty glob or an old result', async () => {
  const cached = (id, cache, command) => ({
    [`.ops/${id}.ts`]: action(`cache: ${cache}, command: 'printf x >> ${id}; ${command}'`),
  })
  const { project, run, count } = open({
    ...cached('fails', "{ files: ['a'] }", 'false'),
    ...cached('formats', "{ files: ['a'] }", 'echo tidy > a'),
    ...cached('misspelt', "{ files: ['nope/**'] }", 'true'),
    ...cached('expires', "{ files: ['a'], ttlMs: 1 }", 'true'),
    ...cached('lasts', '{ files: [], ttlMs: 600000 }', 'true'),
  })
  const ids = ['fails', 'formats', 'misspelt', 'expires', 'lasts']
  for (const id of [...ids, ...ids]) {
    project.write({ a: 'messy' })
    await run(id)
  }
  expect(ids.map(count)).toEqual([2, 2, 2, 2, 1])
})

test('a cached workflow stores only redacted data, and runs again when a step is edited', async () => {
  const step = action("secrets: ['API_TOKEN'], command: 'printf x >> runs; echo $API_TOKEN'")
  const project = createProject({
    '.ops/step.ts': step.replace('secrets', 'cache: { files: [] }, secrets'),
    '.ops/flow.ts': workflow("cache: { files: [] }, steps: { a: { uses: 'step' } }"),
  })
  const run = () => project.run('flow', [], { env: { API_TOKEN: 'Very-' + 'Private-123' } })
  const [first, second] = [await run(), await run()]
  expect(second).toMatchObject({ data: first.data, logs: expect.stringMatching(/^ops: cached/) })
  for (const name of readdirSync(project.path('.ops/.state/cache')))
    expect(project.read(`.ops/.state/cache/${name}`)).not.toContain('Private-123')
  project.write({ '.ops/step.ts': step })
  await run()
  expect(project.read('runs')).toBe('xx')
})

test('an exclusive run waits with a note, and not for a holder that was killed', async () => {
  const project = createProject({
    '.ops/it.ts': action(
      "exclusive: true, command: 'printf x >> runs; test $(cat runs) != x || sleep 60'",
    ),
  })
  const holder = project.start(['run', 'it'])
  await waitFor(() => project.exists('runs'))
  const waiter = project.start(['run', 'it'])
  await waitFor(() => waiter.output.stderr.includes('waiting for another run of it'))
  expect(project.read('runs')).toBe('x')
  holder.child.kill('SIGKILL')
  expect((await waiter.done).code).toBe(0)
})

test('runs inside an exclusive run do not wait for it, and still take turns', async () => {
  const { run } = open({
    '.ops/it.ts': action(`exclusive: true, calls: ['it'],
      inputs: { leaf: { type: 'boolean', description: 'd' } },
      async run({ inputs, runAction, $ }) {
        if (inputs.leaf) return void (await $\`mkdir busy && sleep 0.3 && rmdir busy\`)
        const nested = $\`\${process.execPath} ${opsBin} run it --leaf\`
        await Promise.all([runAction('it', { leaf: true }), runAction('it', { leaf: true }), nested])
      }`),
  })
  expect((await run('it')).error).toBeNull()
})
