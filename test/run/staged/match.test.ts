import fc from 'fast-check'
import { expect, test } from 'vitest'
import { matcherOf } from '../../../tools/base/globs.js'
import { matchStaged } from '../../../tools/run/staged/match.js'

const changes = [
  ...['a.ts', 'app/b.ts', 'app/c.js', 'app/gen/d.ts'].map((path) => ({ path, mode: '100644' })),
  ...['000000', '120000', '160000'].map((mode) => ({ path: `app/${mode}.ts`, mode })),
]

test.each([
  ['', '*.ts', ['a.ts']],
  ['', '**/*.ts', ['a.ts', 'app/b.ts', 'app/gen/d.ts']],
  ['', ['app/**/*.{ts,js}', '!**/gen/**'], ['app/b.ts', 'app/c.js']],
  ['app/', '**/*.ts', ['b.ts', 'gen/d.ts']],
  ['app/', './*.js', ['c.js']],
  ['', '**/*.py', undefined],
])('from %j, %j matches %j', async (prefix, files, expected) => {
  expect((await matchStaged(changes, prefix, { files }))?.files).toEqual(expected)
})

test('an input without a match gets an empty list while another has one', async () => {
  expect(await matchStaged(changes, '', { a: '*.ts', b: '*.py' })).toEqual({ a: ['a.ts'], b: [] })
})

test('a glob of plain endings matches what the library of globs would', async () => {
  const piece = fc.constantFrom(
    'a',
    '.',
    'ts',
    '.ts',
    '.TS',
    '.js',
    '.d',
    ' ',
    '\n',
    '\\',
    '(',
    'é',
  )
  const name = fc.array(piece, { minLength: 1, maxLength: 4 }).map((pieces) => pieces.join(''))
  const path = fc.array(
    name.filter((each) => !/^\.\.?$/.test(each)),
    { minLength: 1, maxLength: 3 },
  )
  const paths = fc.sample(path, { seed: 1, numRuns: 3000 }).map((names) => names.join('/'))
  const all = paths.map((each) => ({ path: each, mode: '100644' }))
  for (const files of [['**/*.ts'], ['**/*.{ts,js}'], ['**/*.d', '**/*.js']]) {
    expect((await matchStaged(all, '', { files }))?.files).toEqual(paths.filter(matcherOf(files)))
  }
})
