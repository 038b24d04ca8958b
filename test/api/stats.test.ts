import { expect, test } from 'vitest'
import { actionStats } from '../../tools/api/stats.js'
import { toAction } from '../../tools/catalog/to-action.js'
import { createHistory, FAILED } from '../state/audit/history.js'

const times = (count, ending) => Array(count).fill(ending)

test('takes the rate and the times from runs that succeeded or failed', () => {
  const history = createHistory()
  for (let run = 20; run >= 1; run--)
    history.ran({}, { durationMs: run * 10, ...(run <= 5 && FAILED) })
  history.ran({}, { ok: false, errorCode: 'CANCELLED', durationMs: 9000 })
  history.refused()
  history.begin()
  expect(actionStats(history.root, [])).toEqual([
    {
      actionId: 'build',
      ...{ runs: 23, succeeded: 15, failed: 5, cancelled: 1, refused: 1, unfinished: 1 },
      ...{ failureRate: 0.25, medianMs: 105, p95Ms: 190, advice: [] },
    },
  ])
})

const slow = { durationMs: 55_000 }

test.each([
  ['no runs', {}, [], ['never-used']],
  ['healthy runs', { timeout: 60_000 }, times(5, {}), []],
  ['slow runs', { timeout: 60_000 }, [...times(2, slow), ...times(3, {})], ['near-timeout']],
  ['one slow run', { timeout: 60_000 }, [slow, ...times(9, {})], []],
  ['slow runs of an agent', {}, times(5, { ...slow, caller: 'agent' }), ['near-timeout']],
  ['slow runs of a person', {}, times(5, slow), []],
  ['no timeout', { timeout: 0 }, times(5, { ...slow, caller: 'agent' }), []],
  ['failures', {}, [...times(3, FAILED), ...times(2, {})], ['mostly-failing']],
  ['too few runs to tell', {}, times(2, FAILED), []],
  ['failures since fixed', {}, [...times(30, FAILED), ...times(15, {})], []],
])('advises on %s', (_, definition, endings, expected) => {
  const history = createHistory()
  for (const ending of endings) history.ran({}, ending)
  const [{ advice }] = actionStats(history.root, [toAction('build', '.ops/build.ts', definition)])
  expect(advice.map(({ kind }) => kind)).toEqual(expected)
})
