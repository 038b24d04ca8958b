import fc from 'fast-check'
import { expect, test } from 'vitest'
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
