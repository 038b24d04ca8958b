import fc from 'fast-check'
import { expect, test } from 'vitest'
import { recordsNewestFirst, recordsOldestFirst } from '../../../tools/state/audit/read.js'
import { AUDIT_FILE } from '../../../tools/state/audit/record.js'
import { createHistory } from './history.js'

const base = { time: '2026-01-31T09:30:00.000Z', event: 'start', runId: 'a', actionId: 'b' }

test('reads the same records in both directions, wherever blocks and damage fall', () => {
  const history = createHistory()
  const record = fc
    .tuple(fc.constantFrom('x', 'é', '中', '😀'), fc.oneof(fc.nat(50), fc.nat(70_000)))
    .map(([character, count]) => ({ ...base, addedLater: character.repeat(count) }))
  const damage = fc.constantFrom('', '{"v":1,"ti', 'null', '[]', '{"runId":7}', '\0\0\0')
  const lines = fc.array(fc.oneof(record, damage), { maxLength: 8 })
  const property = fc.property(lines, fc.boolean(), (all, endsLine) => {
    const text = all.map((line) => (typeof line === 'string' ? line : JSON.stringify(line)))
    history.write({ [AUDIT_FILE]: text.join('\n') + (endsLine ? '\n' : '') })
    const whole = all.filter((line) => typeof line !== 'string')
    expect([...recordsOldestFirst(history.root)]).toEqual(whole)
    expect([...recordsNewestFirst(history.root)]).toEqual(whole.toReversed())
  })
  fc.assert(property, { seed: 1, numRuns: 80 })
})

test('reads a log that an editor saved with a BOM and CRLF', () => {
  const { root } = createHistory({ [AUDIT_FILE]: `\ufeff${JSON.stringify(base)}\r\n` })
  expect([...recordsNewestFirst(root)]).toEqual([base])
})

test('takes a missing log for an empty one, but not an unreadable log', () => {
  const history = createHistory()
  expect([...recordsNewestFirst(history.root)]).toEqual([])
  history.write({ [`${AUDIT_FILE}/file`]: '' })
  expect(() => [...recordsNewestFirst(history.root)]).toThrow(/cannot be read/)
})
