import { mkdirSync, rmSync } from 'node:fs'
import { expect, test } from 'vitest'
import { action, createProject, isAlive, workflow } from '../support/project.js'

const step = (name, fields = '') => action(`${fields} command: 'echo ${name}'`)

test('needs run first, in order and once, as children in one trace', async () => {
  const project = createProject({
    '.ops/base.ts': step('base'),
    '.ops/left.ts': step('left', "needs: ['base'],"),
    '.ops/right.ts': step('right', "needs: ['base'],"),
    '.ops/top.ts': step('top', "needs: ['left', 'right'],"),
  })
  const { logs, data, runId } = await project.run('top')
  expect([logs, data]).toEqual(['base\nleft\nright\ntop\n', 'top\n'])
  const starts = project.audit().filter(({ event }) => event === 'start')
  expect(starts.map(({ actionId, traceId }) => [actionId, traceId])).toEqual(
    ['top', 'left', 'base', 'right'].map((id) => [id, runId]),
  )
  expect(starts[2].parentRunId).toBe(starts[1].runId)
})

test('a step that ran an action with its defaults counts for a later need', async () => {
  const word = "inputs: { word: { type: 'string', description: 'Any', default: 'usual' } },"
  const flow = (first) =>
    workflow(`steps: { a: { uses: 'base', ${first} }, b: { uses: 'top', needs: ['a'] } }`)
  const project = createProject({
    '.ops/base.ts': step('$INPUT_WORD', word),
    '.ops/top.ts': step('top', "needs: ['base'],"),
    '.ops/plain.ts': flow(''),
    '.ops/given.ts': flow("with: { word: 'other' }"),
  })
  const words = async (id) => (await project.run(id)).logs.match(/usual|other|top/g)
  expect(await words('plain')).toEqual(['usual', 'top'])
  expect(await words('given')).toEqual(['other', 'usual', 'top'])
})

test('a need that fails stops the run', async () => {
  const project = createProject({
    '.ops/bad.ts': action("command: 'exit 4'"),
    '.ops/top.ts': step('top', "needs: ['bad'],"),
  })
  expect(await project.run('top')).toMatchObject({
    code: 1,
    logs: '',
    error: { message: expect.stringContaining('It needs bad, which failed') },
  })
})

test('runAction gives the data or throws, and starts only what is in calls', async () => {
  const project = createProject({
    '.ops/double.ts': action(
      "inputs: { n: { type: 'integer', description: 'd' } }, run: ({ inputs }) => inputs.n * 2",
    ),
    '.ops/other.ts': action("command: 'touch ran'"),
    '.ops/it.ts': action(`calls: ['double'], run: ({ runAction }) => Promise.all(
      [['double', { n: 2 }], ['double', { n: 3 }], ['double', { n: 'x' }], ['other']].map((call) => runAction(...call).catch((error) => error.code)))`),
  })
  expect((await project.run('it')).data).toEqual([4, 6, 'INVALID_INPUT', 'DENIED'])
  expect(project.exists('ran')).toBe(false)
})

test('a loop of calls stops at 16', async () => {
  const project = createProject({
    '.ops/it.ts': action("calls: ['it'], run: ({ runAction }) => runAction('it')"),
  })
  expect((await project.run('it')).error.code).toBe('LIMIT_EXCEEDED')
  expect(project.audit().filter(({ event }) => event === 'start')).toHaveLength(17)
})

test('a timeout also stops the actions that the script has called', async () => {
  const project = createProject({
    '.ops/slow.ts': action("command: 'echo $$ > pid; sleep 60'"),
    '.ops/it.ts': action(
      "timeout: 3000, calls: ['slow'], run: ({ runAction }) => runAction('slow')",
    ),
  })
  expect((await project.run('it')).error.code).toBe('TIMEOUT')
  expect(isAlive(project.read('pid'))).toBe(false)
})

test('records a start before the run and an end after it, with the commit and the source', async () => {
  const project = createProject({
    '.ops/it.ts': action(
      "inputs: { note: { type: 'text', description: 'd' } }, command: 'wc -l < .ops/.state/audit.jsonl; exit 1'",
    ),
  })
  project.git('init', '-q')
  project.git('commit', '--allow-empty', '-qm', 'x')
  const note = 'a\n{"v":1,"event":"end"}\x1b[2J'
  const { runId, data } = await project.run('it', [`--note=${note}`])
  const shared = {
    v: 1,
    runId,
    caller: 'cli',
    inputs: { note },
    commit: project.git('rev-parse', 'HEAD').trim(),
    sourceHash: expect.stringMatching(/^[0-9a-f]{64}$/),
  }
  expect(Number(data)).toBe(1)
  expect(project.audit()).toMatchObject([
    { ...shared, event: 'start' },
    { ...shared, event: 'end', ok: false, errorCode: 'FAILED', durationMs: expect.any(Number) },
  ])
})

test('fifty parallel runs lose no record', async () => {
  const project = createProject({ '.ops/it.ts': step('x') })
  await project.ops(['list'])
  const results = await Promise.all(Array.from({ length: 50 }, () => project.run('it')))
  const expected = results.flatMap(({ runId }) => [`${runId} start`, `${runId} end`])
  expect(
    project
      .audit()
      .map(({ runId, event }) => `${runId} ${event}`)
      .sort(),
  ).toEqual(expected.sort())
})

test('no record, no run', async () => {
  const project = createProject({ '.ops/it.ts': action("command: 'touch ran'") })
  mkdirSync(project.path('.ops/.state/audit.jsonl'), { recursive: true })
  expect([(await project.run('it')).error.code, project.exists('ran')]).toEqual([
    'UNAVAILABLE',
    false,
  ])
  rmSync(project.path('.ops/.state/audit.jsonl'), { recursive: true })
  expect((await project.run('it')).ok).toBe(true)
})
