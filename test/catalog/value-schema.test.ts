import fc from 'fast-check'
import { expect, test } from 'vitest'
import { valueFaults } from '../../tools/catalog/check-value.js'
import { INPUT_TYPES } from '../../tools/catalog/input-types.js'
import { isPlainlyValid } from '../../tools/catalog/value-schema.js'

const LIMITS = {
  string: [{ maxLength: 2 }, { pattern: '^a' }],
  text: [{ maxLength: 2 }],
  integer: [{ minimum: 0, maximum: 3 }],
  number: [{ minimum: -1.5 }],
  choice: [{ options: ['a', '1'] }],
  environment: [{ options: ['a'] }],
}
const ARGS = Object.keys(INPUT_TYPES).flatMap((type) =>
  [{}, ...(LIMITS[type] ?? [])].flatMap((limits) =>
    [false, true].map((list) => ({ name: 'it', description: 'd', type, list, ...limits })),
  ),
)
const scalar = fc.oneof(
  fc.string({ unit: fc.constantFrom(...'a1-\n\r\0😀'), maxLength: 4 }),
  fc.constantFrom(0, 1, 4, -2, 0.5, 2 ** 53, NaN, Infinity, true, null, undefined, {}, [['a']]),
)

test('what passes without ajv passes with it, and so does most that ajv accepts', () => {
  const values = fc.sample(fc.oneof(scalar, fc.array(scalar, { maxLength: 2 })), {
    seed: 1,
    numRuns: 600,
  })
  const cases = ARGS.flatMap((arg) => values.map((value) => ({ arg, value })))
  const plain = cases.filter(({ arg, value }) => isPlainlyValid(arg, value))
  const isValid = ({ arg, value }) => valueFaults(arg, value).length === 0
  expect(plain.filter((each) => !isValid(each))).toEqual([])
  expect(plain.length).toBeGreaterThan(0.9 * cases.filter(isValid).length)
})
