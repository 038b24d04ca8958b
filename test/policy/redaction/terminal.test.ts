import { execFileSync } from 'node:child_process'
import { generateKeyPairSync } from 'node:crypto'
import fc from 'fast-check'
import { beforeEach, expect, test, vi } from 'vitest'
import { ESCAPE, withoutEscapes } from '../../../tools/base/terminal-text/escapes.js'
import { Redactor } from '../../../tools/policy/redaction/redactor.js'
import { everyCut, open, through } from './through.js'

beforeEach(() => {
  vi.useFakeTimers()
  return () => vi.useRealTimers()
})

const SECRET = 'mango-7731-orchard'
const TOKEN = `ghp_${'aB3'.repeat(12)}`
const redactor = new Redactor([SECRET], { patterns: ['ACME-\\d{4}'] })
const link = (url: string, end = '\x1b\\') => `\x1b]8;;${url}${end}`
const STYLES = ['\x1b[1;31m', '\x1b[m\x1b[K', '\x1b[38:5:9m', '\x1b(B\x1b[m', '\x1b[m\x0f']
const CODES = [...STYLES, link('file:///a'), link('', '\x07'), '\x1b[?25l', '\x1b[2C', '\x1b7']

test.each([
  [SECRET, '***'],
  [btoa(SECRET), '***'],
  [TOKEN, '***'],
  ['ACME-1234', '***'],
  ['DB_PASSWORD=hunter2', 'DB_PASSWORD=***'],
  ['x://me:hunter2@host', 'x://me:***@host'],
])('masks %s with codes between any characters, and keeps the codes', (secret, masked) => {
  const plain = `use ${secret} here\r\n`
  const code = fc.constantFrom('', '', ...CODES)
  const codes = fc.array(code, { minLength: plain.length - 1, maxLength: plain.length - 1 })
  fc.assert(
    fc.property(codes, fc.array(fc.nat(400)), (codes, cuts) => {
      const text = [...plain].map((character, at) => (codes[at] ?? '') + character).join('')
      const shown = redactor.text(text)
      expect(withoutEscapes(shown)).toBe(`use ${masked} here\r\n`)
      expect(shown.match(ESCAPE)).toEqual(text.match(ESCAPE))
      expect(String(through(redactor, text, cuts))).toBe(shown)
      expect(redactor.json([text])).toEqual([shown])
    }),
    { seed: 5, numRuns: 30 },
  )
})

test('masks what grep colours, wherever it pauses', () => {
  const input = `use ${SECRET} here\n`
  const text = execFileSync('grep', ['--color=always', '[73]'], { input, encoding: 'utf8' })
  for (const cut of everyCut(text)) {
    expect(withoutEscapes(String(through(redactor, text, [cut], true)))).toBe('use *** here\n')
  }
})

test.each([
  [`${link(`https://h/${SECRET}`)}a${link('')}`, `${link('https://h/***')}a${link('')}`],
  [`${link('https://h/?token=a1b2', '\x07')}a`, `${link('https://h/?token=***', '\x07')}a`],
  [`mango-${link(TOKEN)}7731-orchard`, `***${link('***')}`],
  [`\x1b${SECRET}`, '\x1b***'],
  [`word\x1b[32mAKIA${'A2'.repeat(8)}`, 'word\x1b[32m***'],
  ['mango\x1b[2;1H-7731-orchard', '***\x1b[2;1H'],
  ['token=a1b2\x1b[2;1Hnext', 'token=***\x1b[2;1Hnext'],
  ['Password: \x1b[2;1Hnext', 'Password: \x1b[2;1Hnext'],
  [`10% ${SECRET}\r20% mango-7731\rdone`, '10% ***\r20% ***\rdone'],
])('masks %j as %j', (text, masked) => {
  expect(redactor.text(text)).toBe(masked)
  expect(String(through(redactor, text, everyCut(text)))).toBe(masked)
})

test.each(['\r\n', '\r\r\n'])('masks a key and a value whose lines end in %j', (newline) => {
  const { privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' })
  const pem = String(privateKey.export({ type: 'pkcs8', format: 'pem' }))
  const text = `${pem}ab1\ncd2\nef3\n`.replace(/(.{3})(.*)\n/g, `\x1b[32m$1\x1b[m$2${newline}`)
  const shown = String(through(new Redactor(['ab1\ncd2\nef3']), text, everyCut(text)))
  expect(withoutEscapes(shown).replace(/-----.*/g, '')).toMatch(/^[*\r\n]+$/)
})

function typed(keys: string[]): string {
  const stream = open(redactor)
  for (const key of keys) {
    stream.write(key)
    vi.advanceTimersByTime(200)
  }
  stream.end()
  return stream.shown()
}

test('masks a value that is echoed one key at a time', () => {
  expect(typed(['> ', ...SECRET, '\r\n'])).toBe('> ***\r\n')
  expect(typed(['> ', ...'mx', '\b \b', ...SECRET.slice(1)])).toBe('> mx\b \b***')
})

test('a line editor that redraws at each key shows at most five characters of a value', () => {
  const frames = [...SECRET].map(
    (_, at) => `\x1b[1G\x1b[0J> ${SECRET.slice(0, at + 1)}\x1b[${at + 4}G`,
  )
  const shown = withoutEscapes(typed(frames))
  expect(shown).toBe(`> m> ma> man> mang> mango${'> ***'.repeat(SECRET.length - 5)}`)
})

test.each([
  '\x1b[1mName?\x1b[0m',
  '\x1b[2J\x1b[Hthe man\x1b[0m\x1b[24;1H',
  'item\x1b[K',
  'a \x1b[m',
])('shows %j within 50 ms', (text) => {
  const stream = open(new Redactor([SECRET, 'Kilo-12345678']))
  stream.write(text)
  vi.advanceTimersByTime(50)
  expect(stream.shown()).toBe(text)
})

test('codes without end after the start of a value are passed on', () => {
  const stream = open(redactor)
  stream.write(`mango${'\x1b[0m'.repeat(100_000)}`)
  expect(stream.bytes().length).toBeGreaterThan(300_000)
  stream.end()
  expect(withoutEscapes(stream.shown())).toBe('***')
})
