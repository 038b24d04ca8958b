import fc from 'fast-check'
import { expect, test } from 'vitest'
import { REUSED_BYTES } from '../../../tools/policy/redaction/byte-view.js'
import { Openings } from '../../../tools/policy/redaction/openings.js'

test('finds the first word wherever a pattern does, in either case', () => {
  const openings = new Openings(['key', 'hf_', 'SG.', 'token'])
  const piece = fc.constantFrom(
    ...'key KeY hf_ hf\x7f sg. token toke ke ey k x - \xcb \n'.split(' '),
  )
  fc.assert(
    fc.property(fc.string({ unit: piece, maxLength: 12 }), (text) => {
      expect(openings.firstIn(text)).toBe(text.search(/key|hf_|sg\.|token/i))
    }),
    { seed: 1, numRuns: 5000 },
  )
})

test('finds a word across the border between two pieces of a large text', () => {
  const openings = new Openings(['secret'])
  for (let start = REUSED_BYTES - 10; start < REUSED_BYTES + 4; start++) {
    expect(openings.firstIn(`${'.'.repeat(start)}Secret`)).toBe(start)
  }
})
