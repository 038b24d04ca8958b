import fc from 'fast-check'
import { expect, test } from 'vitest'
import { actionStats } from '../../../../tools/api/stats.js'
import { matches } from '../../../../tools/state/audit/filter.js'
import { hashOfId } from '../../../../tools/state/audit/index/id-hash.js'
import { tallyByAction } from '../../../../tools/state/audit/index/tally.js'
import { withAuditLog } from '../../../../tools/state/audit/log.js'
import { runsNewestFirst, withDescendants } from '../../../../tools/state/audit/pair.js'
import { recordsOldestFirst } from '../../../../tools/state/audit/read.js'
import { AUDIT_FILE } from '../../../../tools/state/audit/record.js'
import {
  findRunIn,
  matchingIds,
  pageOfRuns,
  recordsOfRuns,
} from '../../../../tools/state/audit/runs.js'
import { createHistory } from '../history.js'

const TWINS = ['costarring', 'liquid']
const IDS = [...TWINS, 'a-1', 'a-12', 'b-1', 'b-2', 'c-"é', 'd-3', 'e-4', 'f-5']
const seconds = fc.nat(9).map((second) => second * 1000)
const maybe = (arbitrary) => fc.option(arbitrary, { nil: undefined, freq: 2 })
const id = fc.constantFrom(...IDS)
const actionId = fc.constantFrom('build', 'test')
const caller = fc.constantFrom('cli', 'agent')

// So few ids, in any order, give late, lost and repeated ends, and trees of every shape.
const record = fc.record({
  time: seconds.map((time) => new Date(time).toISOString()),
  event: fc.constantFrom('start', 'start', 'start', 'end', 'end', 'end', 'refused', 'later'),
  runId: id,
  parentRunId: fc.option(id, { freq: 2 }),
  sessionId: fc.option(fc.constantFrom(...TWINS)),
  actionId,
  caller,
  ok: fc.boolean(),
  errorCode: fc.constantFrom(null, 'FAILED', 'CANCELLED'),
  durationMs: fc.option(fc.double({ min: 0, max: 1e9, noNaN: true })),
  pid: fc.constantFrom(0, process.pid),
  remote: maybe(fc.record({ runId: fc.constantFrom(null, '77', '78') })),
})
const line = fc.oneof(
  { weight: 9, arbitrary: record.map((value) => `${JSON.stringify(value)}\n`) },
  { weight: 1, arbitrary: fc.constantFrom('\n', '{"v":1,"ti', 'null\r\n', '\ufeff', '\0\0\n') },
)
const filter = fc.record(
  {
    actionId: maybe(actionId),
    caller: maybe(caller),
    sessionId: maybe(fc.constantFrom(...TWINS)),
    statuses: maybe(fc.subarray(['succeeded', 'failed', 'refused', 'running', 'never ended'])),
    since: maybe(seconds),
    until: maybe(seconds),
  },
  { requiredKeys: [] },
)

function allPages(log, filter) {
  const runs = []
  for (let cursor; cursor !== null;) {
    const page = pageOfRuns(log, filter, cursor)
    if (page.next !== null) expect(page.runs).toHaveLength(filter.limit)
    runs.push(...page.runs)
    cursor = page.next
  }
  return runs
}

function plainListing(runs, filter) {
  const matching = runs.filter((run) => matches(run, filter))
  const nested = new Set(matching.flatMap((run) => run.children.flatMap(withDescendants)))
  return matching.filter((run) => !nested.has(run))
}

function plainFind(runs, typed) {
  const isExact = (run) => run.runId === typed || run.remote?.runId === typed
  const fits = ({ runId }) => runId.startsWith(typed) || runId.split('-').at(-1).startsWith(typed)
  const [first, second] = runs.filter((run) => isExact(run) || fits(run))
  if (!second || isExact(first)) return first
  return isExact(second) ? second : 'INVALID_INPUT'
}

function isFinished({ status, errorCode }) {
  return status === 'succeeded' || (status === 'failed' && errorCode !== 'CANCELLED')
}

function plainStats(runs, actionId) {
  const own = runs.filter((run) => run.actionId === actionId)
  const having = (...statuses) => own.filter(({ status }) => statuses.includes(status))
  const failed = having('failed').filter(({ errorCode }) => errorCode !== 'CANCELLED')
  const times = [...having('succeeded'), ...failed]
    .flatMap((run) => run.durationMs ?? [])
    .sort((a, b) => a - b)
  const { length } = times
  return {
    actionId,
    runs: own.length,
    succeeded: having('succeeded').length,
    failed: failed.length,
    refused: having('refused').length,
    unfinished: having('running', 'never ended').length,
    medianMs: length ? (times[(length - 1) >> 1] + times[length >> 1]) / 2 : null,
    p95Ms: times.find((_, rank) => (rank + 1) * 100 >= length * 95) ?? null,
  }
}

function codeOr(work) {
  try {
    return work()
  } catch (error) {
    return error.code
  }
}

test('two of the ids have one hash', () => {
  expect(hashOfId(TWINS[0])).toBe(hashOfId(TWINS[1]))
})

test('every answer is that of a plain scan, while a log grows', () => {
  const history = createHistory()
  const { root } = history
  const property = fc.property(
    fc.array(line, { maxLength: 60, size: 'max' }),
    fc.nat(100),
    fc.integer({ min: 300, max: 12_000 }),
    fc.array(filter, { minLength: 3, maxLength: 3 }),
    (lines, percent, segmentBytes, filters) => {
      const bytes = Buffer.from(lines.join(''))
      const cut = Math.floor((bytes.length * percent) / 100)
      history.write({ [AUDIT_FILE]: '' })
      for (const part of [bytes.subarray(0, cut), bytes.subarray(cut)]) {
        history.appendRaw(part)
        const runs = [...runsNewestFirst(root)]
        const check = (log) => {
          for (const filter of [{}, ...filters]) {
            expect(allPages(log, { ...filter, limit: 3 })).toEqual(plainListing(runs, filter))
            const ids = new Set(runs.filter((run) => matches(run, filter)).map((run) => run.runId))
            expect([...recordsOfRuns(log, matchingIds(log, filter))]).toEqual(
              [...recordsOldestFirst(root)].filter(({ runId }) => ids.has(runId)),
            )
          }
          for (const typed of ['liquid', 'a-1', 'b', '2', '"é', '77', '7']) {
            expect(codeOr(() => findRunIn(log, typed))).toEqual(plainFind(runs, typed))
          }
        }
        withAuditLog(root, check, { segmentBytes })
        const tallies = withAuditLog(root, (log) => tallyByAction(log.table(), 3), { segmentBytes })
        for (const [actionId, { recent }] of tallies) {
          const finished = runs.filter((run) => run.actionId === actionId && isFinished(run))
          expect(finished.slice(0, 3)).toMatchObject(recent)
        }
        const stats = actionStats(root, [], { segmentBytes })
        expect(stats).toMatchObject(stats.map(({ actionId }) => plainStats(runs, actionId)))
        expect(stats.reduce((sum, one) => sum + one.runs, 0)).toBe(runs.length)
      }
    },
  )
  fc.assert(property, { seed: 1, numRuns: 40 })
})
