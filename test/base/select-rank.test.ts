import fc from 'fast-check'
import { expect, test } from 'vitest'
import { selectRank } from '../../tools/base/select-rank.js'

test('gives what sorting would put at each rank, and leaves the larger values after it', () => {
  const lists = fc.array(fc.oneof(fc.nat(3), fc.nat()), { maxLength: 30, size: 'max' })
  const property = fc.property(lists, (list) => {
    const sorted = new Float64Array(list).sort()
    for (let rank = 0; rank <= list.length; rank++) {
      const values = new Float64Array(list)
      expect(selectRank(values, rank)).toBe(sorted[rank])
      expect(values.subarray(rank + 1).sort()).toEqual(sorted.subarray(rank + 1))
    }
  })
  fc.assert(property, { seed: 1, numRuns: 40 })
})
