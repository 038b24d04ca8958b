import { generateKeyPairSync } from 'node:crypto'
import { beforeEach, expect, test, vi } from 'vitest'
import { withinDeadline } from '../../../tools/base/deadline.js'
import { Redactor } from '../../../tools/policy/redaction/redactor.js'
import { everyCut, open, through } from './through.js'

beforeEach(() => {
  vi.useFakeTimers()
  return () => vi.useRealTimers()
})

const plain = new Redactor([])
const strict = new Redactor([], { privateAddresses: true, personalNumbers: true })
const body = (length: number) => 'aB3'.repeat(length).slice(0, length)

test.each([
  ['ghp_', body(36)],
  ...[
    'gho_',
    'ghu_',
    'ghs_',
    'ghr_',
    'gldt-',
    'glrt-',
    'glptt-',
    'glcbt-',
    'dckr_oat_',
    'GOCSPX-',
    'xoxp-1',
    'xapp-1',
    'rk_test_',
    'whsec_',
    'shpss_',
    'hvb.',
    'hvr.',
  ].map((prefix) => [prefix, body(36)]),
  ['ASIA', 'A2'.repeat(8)],
  ['github_pat_', body(82)],
  ['glpat-', body(20)],
  ['npm_', body(36)],
  ['pypi-', `AgE${body(60)}`],
  ['dckr_pat_', body(27)],
  ['AKIA', 'A2'.repeat(8)],
  ['AIza', body(35)],
  ['xoxb-', `1234-${body(24)}`],
  ['hooks.slack.com/services/', `T01/B01/${body(24)}`],
  ['sk_live_', body(24)],
  ['sk-ant-', body(90)],
  ['sk-', body(32)],
  ['hf_', body(34)],
  ['SG.', `${body(22)}.${body(43)}`],
  ['shpat_', body(32)],
  ['hvs.', body(90)],
  ['eyJ', `${body(20)}.eyJ${body(20)}.${body(43)}`],
])('masks a token that starts with %s', (prefix, rest) => {
  const around = (token: string) => `${token}. \x1b[32m${token}\x1b[0m "\\n${token}"`
  expect(plain.text(around(prefix + rest))).toBe(around('***'))
})

test('masks a token that starts with ya29., dots included', () => {
  expect(plain.text(`ya29.${body(30)}.${body(9)} next`)).toBe('*** next')
})

// The secret is between « and ».
function expectMasked(redactor: Redactor, marked: string) {
  const text = marked.replace(/[«»]/g, '')
  const expected = marked.replace(/«.*?»/g, '***')
  expect(redactor.text(text)).toBe(expected)
  expect(String(through(redactor, text, everyCut(text)))).toBe(expected)
}

test.each([
  'https://me:«p@ss»@example.com/a@b redis://:«x»@h',
  `https://«${body(30)}»@example.com`,
  'DB_PASSWORD=«hunter» next\n',
  'PASSWORD=«voilà1» x',
  '?access_token=«abc»&page=2',
  'Server=db;Pwd=«a;b»;Port=1',
  'pwd=«abc» pin_password=«1234» password=«{a1»}',
  'secret: «a1=b2» next',
  '{"authorization":"Bearer «a b»"}',
  'token="«a b»\nnext token="«c d»\r\nnext token="«e\\»\nnext',
  '{"token":null,"apiKey": "«a \\" b»", "n": 1}',
  '{\\"password\\":\\"«abc»\\"}',
  "{ secret: \x1b[32m'«abc»'\x1b[39m }",
  'password: «hunter»\r\nuser: me',
  'credential: {password:«a1b2»}',
  'aws_secret_access_key = «wJal/K7+MD»',
  'curl -H "Authorization: Bearer «abc.123»" x',
  'Authorization: Basic «dTpw==»\n',
  'Cookie: «a=1; session=2»\nHost: x',
  'password: «correctHorse»\ndb_pass = «my.secret.password»\nsecret = «correctHorse»;',
  'AUTH_TOKEN: «mySecretToken»\n{token: «mySecretToken», a: 1}\nJWT_SECRET: «keyboard»',
  "const token = '«abc»'; this.password = «hunter22»; const secret = «a8Fk2LqP0z»",
  'const token = login(password=«hunter»)\nsrc/token:12:password=«hunter»',
  'token:«12:abcdef» /bot/token:«1234567890:abcdef» DB_PASSWORD=«1.2.3» test_pass=«hunter»',
  'login --password «hunter2» --token --verbose',
])('masks the secret in %j', (marked) => expectMasked(plain, marked))

test.each([
  'commit 9fceb02d0ae598e95dc970b74767f19372d61af8 123e4567-e89b-12d3-a456-426614174000',
  'tokens: 512, max_token=512, pass: 12, bypass=1, key=name, nextPageToken=a1b2c3',
  'secret: GITHUB_TOKEN is not set',
  'password: must be longer',
  'Password: \nnext line',
  'Unexpected token: }',
  'id-token: write',
  'id-token:write',
  'const token = getToken(); token == other; Token::new',
  'token: ${{ secrets.TOKEN }} PASSWORD=$PASSWORD password=""',
  '"cookie": "^1.0.0", "jsonwebtoken": "9.0.2", "@inquirer/password": ">=4 <6"',
  'The run ended with tests_pass=true. tests_pass=12 has_secret=false.',
  'const token = await getToken()\nconst token = response.token\ntoken = tokens[0]',
  'self.password = password\nconst secret = (a) => a\npair.srcToken = item;',
  'function next(token: FlowScalar, lastToken: ts.Node | null, secret: any): void',
  'print("token=" + name); XToken = "x-token"; API_KEY="your-api-key"',
  'all.filter(token => token.type); { password: options.password, refresh_token: refreshToken }',
  '$password = $CPAN::Config->{password}; NULL_PASSWORD = 1<<8, "bad token: %r"',
  'src/token:12:export function parse() {',
  'PWD=/home/me ssh://git@example.com:22/x http://localhost:3000/@scope',
  `task-${body(40)}`,
  '10.0.0.1 +1 415 555 0100',
])('leaves %j alone', (text) => expect(plain.text(text)).toBe(text))

test.each([
  '«10.1.2.3»:80 «172.16.0.1» «192.168.1.1». [«fd12:3456::1»] «fe80::1»%eth0',
  '8.8.8.8 172.32.0.1 110.1.2.3 v10.1.2.3 10.0.19041.1 127.0.0.1 2001:db8::1',
  '«+44 20 7946 0958», «(415) 555-0100», «415-555-0100», «078-05-1120»',
  '电话«13800138000»，«010-12345678»，«11010519491231002X»',
  '1700000000 1700000000000 2025-03-01T10:00:00+08:00 0.13800138000 a13800138000f',
])('on request, masks addresses and numbers in %j', (marked) => expectMasked(strict, marked))

const { privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' })
const pem = String(privateKey.export({ type: 'pkcs8', format: 'pem' }))
const pemBody = pem.split('\n').slice(1, -2)

test.each([
  ['as saved', pem],
  ['with CRLF', pem.replaceAll('\n', '\r\n')],
  ['with a prefix on each line', pem.replace(/^(?=.)/gm, 'web-1 | ')],
  ['in JSON', JSON.stringify({ pem })],
  ['on one line', pem.replaceAll('\n', ' ')],
])('masks the body of a private key %s', (_name, key) => {
  const text = `${key}\nafter\n`
  const masked = plain.text(text)
  for (const line of pemBody) expect(masked).not.toContain(line.slice(-8))
  expect(masked).toMatch(/\nafter\n$/)
  for (const cut of everyCut(text)) {
    expect(String(through(plain, text, [cut]))).toBe(masked)
    const paused = String(through(plain, text, [cut], true))
    for (const line of pemBody) expect(paused).not.toContain(line)
  }
})

const [BEGIN, END] = pem.match(/-----.*/g)

test.each([
  ['a short last line', `${BEGIN}\n«a| ${body(64)}»\n«a| aB==»\na| ${END}\na| next\n`],
  ['a short body on one line', `${BEGIN}« ${body(20)} »${END} next\n`],
  ['a prefix on its one line', `${BEGIN}« a|${body(20)} »${END}\n`],
  ['narrow lines', `${BEGIN}\n${`«${body(16)}»\n`.repeat(9)}${END}\n`],
  ['headers', `${BEGIN}\nVersion: 1\n${'Comment: a, b\n'.repeat(9)}\n«${body(64)}»\n${END}\n`],
  ['no end', `${BEGIN}\n«${body(64)}»\n«cut off»\nan ordinary line\n`],
])('masks a private key with %s', (_name, marked) => expectMasked(plain, marked))

test.each(['an ordinary line', 'done'])('a stray header stops hiding after lines of %j', (line) => {
  const text = `${BEGIN}\n${`${line}\n`.repeat(5)}${body(40)}\n`
  expect(plain.text(text)).toContain(body(40))
})

test('a header with no key after it hides nothing', () => {
  const text = `${BEGIN}\n${'an ordinary line\n'.repeat(9)}${body(40)}\n`
  expect(plain.text(text)).toBe(text)
})

test('a match goes on after a pause, and for longer than a stream remembers', () => {
  expect(String(through(plain, 'password=abcdef x', [9, 12], true))).toBe('password=*** x')
  expect(String(through(plain, `token=${body(500_000)} x`, []))).toBe('token=*** x')
})

test.each([56, 64])('masks what lies across %i KiB of one line, where a stream cuts it', (size) => {
  const filler = '. '.repeat(size * 512 - 3)
  for (const secret of [`ghp_${body(36)}`, 'kilo-12345678']) {
    const shown = through(new Redactor(['kilo-12345678']), `${filler}${secret} ${filler}`, [])
    expect(String(shown).replaceAll('. ', '')).toBe('*** ')
  }
})

test.each([
  ...['eyJ', 'sk-', '://a:', '://', 'token:', 'token="\\', 'token=$', 'token: {', 'cookie: a=b'],
  ...[
    'token = a.b(',
    'token=" + a',
    '/token:1:',
    '--token ',
    ' ',
    '1',
    '+1 ',
    'fd00:',
    'A',
    'ghp_',
    BEGIN,
  ],
])('gets through a megabyte of %j', (unit) => {
  const text = `${unit.repeat(1_000_000 / unit.length)} @`
  // A quadratic pattern would need many minutes, and could not be interrupted otherwise.
  expect(withinDeadline(20_000, () => strict.text(text))).toBeDefined()
})

test.each([
  ['工号\\d+', 'é😀 «工号123» é'],
  ['[甲乙]{2}', '丙«甲乙»丙'],
  ['^id\\-\\d+$', '«id-1»\r\n«id-2»\nan id-3'],
  ['a\\s+b', '«a b» a\nb'],
  ['x*', '😀a«xx»b'],
  ['', 'abc'],
])('applies the config pattern /%s/ to each line', (pattern, marked) => {
  expectMasked(new Redactor([], { patterns: [pattern] }), marked)
})

test('applies a config pattern to every line of a large text', () => {
  const masked = new Redactor([], { patterns: ['ID\\d'] }).text('is ID1\n'.repeat(50_000))
  expect(masked === 'is ***\n'.repeat(50_000)).toBe(true)
})

test('a pattern that runs out of stack withholds the text too', () => {
  const redactor = new Redactor([], { patterns: ['^(?:(a)|(b)|(c)|(d))*$'] })
  expect(redactor.text('a'.repeat(5_000_000)).slice(0, 18)).toBe('Output is withheld')
})

test('the notice of a slow pattern starts a line of its own', () => {
  const text = `Name: ${'a'.repeat(60)}!`
  const shown = through(new Redactor([], { patterns: ['(a+)+$'] }), text, [6], true)
  expect(String(shown)).toMatch(/^Name: \nOutput is withheld/)
})

test('a config pattern keeps its place among invalid bytes', () => {
  const around = (text: string) =>
    Buffer.concat([Buffer.from([0xff, 0xe4, 0xb8, 0x20]), Buffer.from(text), Buffer.from([0xc3])])
  const redactor = new Redactor([], { patterns: ['工号\\d+'] })
  expect(through(redactor, around('é工号1'), [])).toEqual(around('é***'))
})

test('a slow pattern withholds everything from then on, and says so once', () => {
  const redactor = new Redactor([], { patterns: ['fine', '(a+)+$'] })
  const stream = open(redactor)
  stream.write('before\n')
  expect(redactor.slowPattern).toBeUndefined()
  stream.write(`${'a'.repeat(60)}!\n`)
  stream.write('after\n')
  stream.end()
  expect(redactor.slowPattern).toBe('(a+)+$')
  expect(stream.shown()).toMatch(/^before\nOutput is withheld[^\n]*\/\(a\+\)\+\$\/[^\n]*\n$/)
  expect(redactor.text('later')).toBe('***')
  expect(redactor.json({ key: ['later', 1] })).toEqual({ '***': ['***', 1] })
})

test('a token of many megabytes does not exhaust the stack', () => {
  expect(plain.text(`npm_${'a'.repeat(20_000_000)}`).slice(0, 10)).toBe('***')
})
