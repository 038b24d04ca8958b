import { setTimeout as sleep } from 'node:timers/promises'
import { expect, test } from 'vitest'
import { config, generatedProject } from '../../support/project.js'
import { serve, tool, YES } from './serve.js'

const NUMBER = "inputs: { n: { type: 'integer', description: 'd' } }"

test('a third identical call needs approval, until the work tree or the result changes', async () => {
  const { project, code, asked } = await serve({
    '.ops/same.ts': tool(`${NUMBER}, command: 'echo same'`),
    '.ops/varies.ts': tool("command: 'echo $$'"),
    '.ops/wait.ts': tool("poll: true, command: 'true'"),
  })
  project.git('init', '-q')
  const thrice = async (...args) => [await code(...args), await code(...args), await code(...args)]
  expect(await thrice('same')).toEqual(['ok', 'ok', 'LOOP_GUARD'])
  expect(await code('same', {}, { sessionId: 'another' })).toBe('ok')
  expect([await code('same', {}, YES), asked]).toEqual([
    'ok',
    [expect.stringContaining('Run it again?')],
  ])
  expect([await code('same'), await code('same')]).toEqual(['ok', 'LOOP_GUARD'])
  project.write({ 'edit.txt': '' })
  expect([await code('same'), await code('same'), await code('same', { n: 1 })]).toEqual([
    'ok',
    'ok',
    'ok',
  ])
  expect([...(await thrice('varies')), ...(await thrice('wait'))]).toEqual(Array(6).fill('ok'))
})

test('a change between the first two calls, or by the call itself, starts the count again', async () => {
  const { project, code } = await serve({
    '.ops/same.ts': tool("command: 'echo same'"),
    '.ops/writes.ts': tool("command: 'sleep 0.02; echo more >> written'"),
  })
  expect(await code('same')).toBe('ok')
  await sleep(20)
  project.write({ 'edit.txt': '' })
  const codes = []
  for (const id of ['same', 'same', 'same', 'writes', 'writes', 'writes'])
    codes.push(await code(id))
  expect(codes).toEqual(['ok', 'ok', 'LOOP_GUARD', 'ok', 'ok', 'ok'])
})

test('so does the removal of a tracked file', async () => {
  const { project, code } = await serve({ '.ops/same.ts': tool("command: 'true'"), 'a/b': '' })
  project.git('init', '-q')
  project.git('add', 'a')
  expect(await code('same')).toBe('ok')
  await sleep(20)
  project.remove('a')
  expect([await code('same'), await code('same'), await code('same')]).toEqual([
    'ok',
    'ok',
    'LOOP_GUARD',
  ])
})

test('a tool that keeps failing is paused until a file changes, with or without git', async () => {
  const { project, code } = await serve({ '.ops/it.ts': tool(`${NUMBER}, command: 'false'`) })
  const codes = []
  for (let n = 0; n < 6; n++) codes.push(await code('it', { n }))
  expect(codes).toEqual([...Array(5).fill('FAILED'), 'LOOP_GUARD'])
  project.write({ 'fix.txt': '' })
  expect(await code('it')).toBe('FAILED')
})

test('calls that share OPS_SESSION share the budget, the limit on parallel calls and the guards', async () => {
  const project = await generatedProject({
    '.ops/ops.config.ts': config('agent: { maxCalls: 4, maxParallel: 1 }'),
    '.ops/it.ts': tool(`${NUMBER}, command: 'mkdir ../busy; sleep 0.1; rmdir ../busy'`),
  })
  const code = async (n, OPS_SESSION) =>
    (await project.call('it', { n }, { env: { OPS_SESSION } })).error?.code ?? 'ok'
  const codes = await Promise.all([1, 2, 3, 4, 5, 6].map((n) => code(n, 'a')))
  expect(codes.sort()).toEqual(['LOOP_GUARD', 'LOOP_GUARD', 'ok', 'ok', 'ok', 'ok'])
  expect([
    await code(1, '../b'),
    await code(1, '../b'),
    await code(1, '../b'),
    await code(1),
  ]).toEqual(['ok', 'ok', 'LOOP_GUARD', 'ok'])
})
