import fc from 'fast-check'
import { expect, test } from 'vitest'
import { batchesOf } from '../../tools/process/argument-limits.js'

test('batches hold each item once, in order, and fit into one argument', () => {
  const list = fc
    .tuple(fc.nat(3000), fc.constantFrom('a', "'", '中'), fc.nat(200))
    .map(([length, letter, size]) => Array.from({ length }, (_, n) => n + letter.repeat(size)))
  const property = fc.property(list, list, (...lists) => {
    const batches = batchesOf(lists)
    expect(lists.map((_, index) => batches.flatMap((batch) => batch[index]))).toEqual(lists)
    for (const batch of batches) {
      const line = batch.flat().map((item) => `'${item.replaceAll("'", "'\\''")}'`)
      expect(Buffer.byteLength(line.join(' '))).toBeLessThan(128 * 1024)
    }
  })
  fc.assert(property, { seed: 1, numRuns: 20 })
})
