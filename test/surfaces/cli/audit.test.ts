import { expect, test } from 'vitest'
import { readFilter } from '../../../tools/surfaces/cli/commands/audit/read-filter.js'
import { at, createHistory, FAILED } from '../../state/audit/history.js'
import { action } from '../../support/project.js'

const cellsOf = (text) =>
  text
    .trimEnd()
    .split('\n')
    .map((line) => line.split(/ {2,}/))

function release() {
  const history = createHistory()
  const parent = at('2026-01-31T09:30:00Z', () => {
    history.refused({ actionId: 'db-drop', caller: 'agent' })
    const run = history.begin({ actionId: 'release', inputs: { tag: 'v1' }, approvedBy: 'prompt' })
    history.ran({ actionId: 'build', parentRunId: run.runId })
    history.ran({ actionId: 'run-tests', step: 'test', parentRunId: run.runId }, FAILED)
    return history.end(run, { ...FAILED, durationMs: 1500 })
  })
  return { history, runId: parent.runId }
}

test('shows the newest runs first, in local time, with children under their parent', async () => {
  const { history, runId } = release()
  const { stdout } = await history.ops(['audit'], { env: { TZ: 'Asia/Tokyo' } })
  const [time, id] = ['2026-01-31 18:30:00', expect.any(String)]
  expect(cellsOf(stdout)).toEqual([
    ['STARTED', 'RUN', 'ACTION', 'CALLER', 'STATUS', 'TOOK', 'INPUTS'],
    [time, runId, 'release', 'cli', 'failed', '1.5 s', '{"tag":"v1"}'],
    [time, id, '├─ build', 'cli', 'succeeded', '5 ms', '-'],
    [time, id, '└─ test: run-tests', 'cli', 'failed', '5 ms', '-'],
    [time, id, 'db-drop', 'agent', 'refused DENIED', '-', '-'],
  ])
  const page = await history.ops(['audit', '--limit', '1'])
  expect(cellsOf(page.stdout)).toHaveLength(4)
  expect(page.stderr).toContain('There are older runs')
})

test('shows one run with its details', async () => {
  const { history, runId } = release()
  const { stdout } = await history.ops(['audit', runId])
  expect(stdout).toMatch(/└─ test: run-tests[^]*approved by +prompt/)
  expect(stdout).not.toContain('db-drop')
  expect((await history.ops(['audit', runId, '--failed'])).code).toBe(2)
})

test.each([
  [[], 'db-drop release build build run-tests run-tests release'],
  [['--action', 'db:drop'], 'db-drop'],
  [['--failed', '--caller=cli'], 'release run-tests run-tests release'],
  [['--limit=1'], 'release build build run-tests run-tests release'],
  [['--run', 'last'], 'release build build run-tests run-tests release'],
  [['--unfinished'], ''],
])('prints records as JSON, oldest first: %j', async (flags, expected) => {
  const { stdout } = await release().history.ops(['audit', '--json', ...flags])
  const ids = JSON.parse(stdout).map(({ actionId }) => actionId)
  expect(ids.join(' ')).toBe(expected)
})

test('text in a record cannot forge a row or steer the terminal', async () => {
  const history = createHistory()
  const text = 'a\n2026  b\r\x1b[2J\x9b\u202e\u2028'
  history.refused({ runId: text, actionId: text, step: text, errorCode: text, inputs: { text } })
  history.ran({ inputs: { long: 'x'.repeat(1024 * 1024) } })
  const outputs = await Promise.all(
    [['audit'], ['audit', 'stats'], ['audit', 'a\n']].map((args) => history.ops(args)),
  )
  expect(outputs.map(({ stdout }) => cellsOf(stdout).length)).toEqual([3, 3, 7])
  for (const { stdout } of outputs) {
    expect(stdout).toMatch(/^[ -~\n…]{100,1500}$/)
  }
  const { stdout } = await history.ops(['audit', '--json'])
  expect(JSON.parse(stdout)[0].inputs).toEqual({ text })
  expect(stdout).not.toContain('\x9b')
})

test('stops quietly when its reader goes', async () => {
  const history = createHistory()
  for (let run = 0; run < 3; run++) history.ran({ inputs: 'x'.repeat(1024 * 1024) })
  const { child, done } = history.start(['audit', '--json'])
  child.stdout.once('data', () => child.stdout.destroy())
  expect(await done).toMatchObject({ code: 0, stderr: '' })
})

test.each([
  [{ since: '2h' }, { since: Date.parse('2026-01-31T10:00Z') }],
  [{ until: '1.5d' }, { until: Date.parse('2026-01-30T00:00Z') }],
  [{ since: '2026-01-05' }, { since: new Date(2026, 0, 5).getTime() }],
  [{ until: '2026-01-05' }, { until: new Date(2026, 0, 6).getTime() - 1 }],
  [{ since: '2026-01-05 09:30:00' }, { since: new Date(2026, 0, 5, 9, 30).getTime() }],
  [{ since: '2026-01-05T09:30+02:00' }, { since: Date.parse('2026-01-05T07:30Z') }],
])('reads the time in %j', (flags, expected) => {
  expect(at('2026-01-31T12:00Z', () => readFilter(flags))).toEqual(expected)
})

test.each([
  ...['', '5', 'soon', '2026-02-30', '2026-13-01', '2026-01-01T25:00'].map((since) => [
    { since },
    /--since is a duration .* or a date/,
  ]),
  [{ since: '1h', until: '2h' }, /Swap them/],
  [{ limit: '0' }, /whole number from 1/],
  [{ caller: 'robot' }, /one of cli, hook/],
  [{ action: '' }, /needs the id/],
])('refuses %j', (flags, message) => {
  expect(() => readFilter(flags)).toThrow(message)
})

test('stats shows a row for each used action, then advice', async () => {
  const script = action("command: 'true'")
  const history = createHistory({ '.ops/build.ts': script, '.ops/idle.ts': script })
  for (let run = 0; run < 5; run++) history.ran({}, run > 0 && FAILED)
  const { stdout } = await history.ops(['audit', 'stats'])
  expect(cellsOf(stdout)[1].join('|')).toBe('build|5|1|4|0|0|0|80.0%|5 ms|5 ms')
  expect(stdout).toMatch(/build: 4 of its last 5 runs failed.*\n +idle: It was never used/)
  expect(JSON.parse((await history.ops(['audit', 'stats', '--json'])).stdout)).toMatchObject([
    { actionId: 'build', failureRate: 0.8 },
    { actionId: 'idle', runs: 0, medianMs: null },
  ])
})

test('logs prints the whole log, by id, by its start or as "last"', async () => {
  const history = createHistory()
  const { runId } = history.ran()
  const log = '中 \x1b[31mline\n'.repeat(50_000)
  history.write({ [`.ops/.state/logs/${runId}.log`]: log })
  for (const typed of [runId, runId.slice(0, 8), 'last']) {
    const { code, stdout } = await history.ops(['logs', typed])
    expect([code, stdout === log]).toEqual([0, true])
  }
})

test('logs says why there is none, and reads no other file', async () => {
  const history = createHistory({ '.ops/.state/other.log': 'private' })
  const cases = [
    [history.refused().runId, 1, /refused \(DENIED\)/],
    [history.ran().runId, 1, /pruned/],
    ['../other', 2, /There is no run/],
    [history.ran({ runId: 'x/../../other' }).runId, 1, /has no log/],
  ]
  for (const [typed, code, message] of cases) {
    const stderr = expect.stringMatching(message)
    expect(await history.ops(['logs', typed])).toMatchObject({ code, stdout: '', stderr })
  }
})
