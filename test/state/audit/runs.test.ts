import { expect, onTestFinished, test, vi } from 'vitest'
import { findRun, recentRuns } from '../../../tools/state/audit/runs.js'
import { newRunId } from '../../../tools/state/run-id.js'
import { start, waitFor } from '../../support/project.js'
import { at, createHistory, FAILED, fields } from './history.js'

const outline = (runs) =>
  runs
    .map(({ actionId, children }) => actionId + (children.length ? `(${outline(children)})` : ''))
    .join(' ')

test('joins the records of a run, and gives it a status', () => {
  const history = createHistory()
  history.ran({ inputs: { a: 1 } }, { inputs: null, durationMs: 12 })
  history.ran({}, FAILED)
  history.refused()
  history.begin()
  history.end(fields())
  expect(recentRuns(history.root)).toMatchObject([
    { status: 'running', endedAt: null },
    { status: 'refused', errorCode: 'DENIED' },
    { status: 'failed' },
    { status: 'succeeded', durationMs: 12, inputs: { a: 1 } },
    { status: 'succeeded', durationMs: 5 },
  ])
})

test('a run is going while its process lives, and never ended once that is killed', async () => {
  const history = createHistory()
  const args = history.writerArgs("append(); console.log('ready'); process.stdin.resume()")
  const writer = start(process.execPath, args, { input: null })
  await waitFor(() => writer.output.stdout)
  expect(findRun(history.root, 'last').status).toBe('running')
  writer.child.kill('SIGKILL')
  await writer.done
  expect(findRun(history.root, 'last').status).toBe('never ended')
})

test('a younger process with the same number does not keep a run going', () => {
  const history = createHistory()
  at('2020-01-01', () => history.begin())
  // The first release noted only the number.
  history.remove('.ops/.state/unended')
  expect(findRun(history.root, 'last').status).toBe('never ended')
})

test.each([
  [{}, 'other release(build(lint) test)'],
  [{ limit: 1 }, 'other'],
  [{ limit: 2 }, 'other release(build(lint) test)'],
  [{ actionId: 'build' }, 'build(lint)'],
  [{ actionId: 'lint', limit: 1 }, 'lint'],
  [{ caller: 'agent' }, 'other'],
  [{ sessionId: 'chat' }, 'other'],
  [{ statuses: ['failed'], limit: 1 }, 'release(build(lint) test)'],
  [{ statuses: ['succeeded'] }, 'other build(lint)'],
])('nests and filters interleaved runs: %j', (filter, expected) => {
  const history = createHistory()
  const release = history.begin({ actionId: 'release' })
  const build = history.begin({ actionId: 'build', parentRunId: release.runId })
  history.ran({ actionId: 'other', caller: 'agent', sessionId: 'chat' })
  history.ran({ actionId: 'test', parentRunId: release.runId }, FAILED)
  history.ran({ actionId: 'lint', parentRunId: build.runId })
  history.end(build)
  history.end(release, FAILED)
  expect(outline(recentRuns(history.root, filter))).toBe(expected)
})

test('filters by time, also where the clock was set back', () => {
  const history = createHistory()
  for (const day of ['02', '03', '01', '04']) {
    at(`2026-01-${day}`, () => history.ran({ actionId: day }))
  }
  const filter = { since: Date.parse('2026-01-02'), until: Date.parse('2026-01-03') }
  expect(outline(recentRuns(history.root, filter))).toBe('03 02')
})

test('reads only a page, even if a parent is in another log', () => {
  const history = createHistory()
  at('2026-01-01', () => Array.from({ length: 200 }, () => history.ran()))
  history.ran({ actionId: 'nested', parentRunId: newRunId() })
  const parse = vi.spyOn(JSON, 'parse')
  onTestFinished(() => parse.mockRestore())
  expect(outline(recentRuns(history.root, { limit: 2 }))).toBe('nested build')
  expect(parse.mock.calls.length).toBeLessThan(10)
})

test('finds a run by its id, a unique start, its random part or "last"', () => {
  const history = createHistory()
  const [first, second] = ['20260131-093000-aaaa1111', '20260131-094500-bbbb2222']
  history.ran({ runId: first })
  history.ran({ runId: second })
  history.ran({ parentRunId: second })
  const found = [first, '20260131-093', 'bbbb2222', 'last', 'nothing', ''].map(
    (typed) => findRun(history.root, typed)?.runId,
  )
  expect(found).toEqual([first, first, second, second, undefined, undefined])
  expect(() => findRun(history.root, '20260131')).toThrow(/fits several runs/)
})
