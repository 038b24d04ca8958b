import fc from 'fast-check'
import { expect, test } from 'vitest'
import type { Json } from '../../../tools/base/json.js'
import { Redactor } from '../../../tools/policy/redaction/redactor.js'

const redactor = new Redactor(['kilo-1234', 'lima-5678', '00481516', '12'], {
  patterns: ['ID\\d+'],
})

test('masks strings and numbers at any depth', () => {
  expect(redactor.json([{ a: ['is kilo-1234', 'ID7', 481516, 12, null] }])).toEqual([
    { a: ['is ***', '***', '***', 12, null] },
  ])
})

test('masks a number that holds a known value, and a long one under a token', () => {
  const data = { id: 176543210, token: 100_000, secret: 99_999 }
  expect(new Redactor(['7654321']).json(data)).toEqual({ id: '***', token: '***', secret: 99_999 })
})

test('masked keys stay apart from each other and from the rest', () => {
  expect(redactor.json({ 'kilo-1234': 1, 'lima-5678': 2, '***': 3 })).toEqual({
    '*** (2)': 1,
    '*** (3)': 2,
    '***': 3,
  })
})

test('masks what is under a password-like key', () => {
  const kept = { tokens: 512, token: 5, hasPassword: true, secret: '', secrets: ['NAME'], pass: 3 }
  expect(redactor.json({ ...kept, dbPassword: 1234, api_key: { live: ['x'] } })).toEqual({
    ...kept,
    dbPassword: '***',
    api_key: { live: ['***'] },
  })
})

test('leaves other data as it is', () => {
  const odd = JSON.parse('{"__proto__":{"a":"\\ud800"}}') as Json
  fc.assert(
    fc.property(fc.jsonValue(), (value) => {
      expect(JSON.stringify(redactor.json(value as Json))).toBe(JSON.stringify(value))
    }),
    { seed: 4, examples: [[odd]] },
  )
})

test('leaves packages that are named like secrets', () => {
  const kept = { cookie: '^1.0.0', 'node_modules/cookie': { version: '1.0.2', integrity: 'a' } }
  expect(redactor.json({ ...kept, secret: { version: '1.0.0', value: 'x' } })).toEqual({
    ...kept,
    secret: { version: '***', value: '***' },
  })
})

test('masks a private key that runs through lines', () => {
  const [begin, end] = ['BEGIN', 'END'].map((word) => `-----${word} PRIVATE KEY-----`) as [
    string,
    string,
  ]
  expect(redactor.lines([begin, 'aB3'.repeat(20), end, 'ID7'])).toEqual([begin, '***', end, '***'])
})
