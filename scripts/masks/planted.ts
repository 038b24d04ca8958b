// Secrets as programs print them. They are built here, so that no scanner finds one in the source.
import { createHash, generateKeyPairSync } from 'node:crypto'

export interface Planted {
  kind: string
  secret: string
  text: string
  /** Whether the run knows the value, as it does a declared secret. */
  isKnown?: boolean
}

const ROUNDS = 10
const LETTERS = 'abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ'
const ALPHANUMERIC = `${LETTERS}0123456789`
const HEX = '0123456789abcdef'
const WORDS = ['correct', 'horse', 'battery', 'staple', 'winter', 'orchard', 'velvet', 'harbour']

let drawn = 0

function bytes(count: number): number[] {
  return [...createHash('shake256', { outputLength: count }).update(String(drawn++)).digest()]
}

function random(length: number, alphabet = ALPHANUMERIC): string {
  return bytes(length)
    .map((byte) => alphabet.charAt(byte % alphabet.length))
    .join('')
}

function words(count: number): string[] {
  return bytes(count).map((byte) => WORDS[byte % WORDS.length] ?? '')
}

const capital = (word: string): string => word.charAt(0).toUpperCase() + word.slice(1)

const TOKENS = [
  () => `ghp_${random(36)}`,
  () => `github_pat_${random(82)}`,
  () => `glpat-${random(20)}`,
  () => `npm_${random(36)}`,
  () => `AKIA${random(16).toUpperCase()}`,
  () => `AIza${random(35)}`,
  () => `xoxb-${random(12, '123456789')}-${random(24)}`,
  () => `sk_live_${random(24)}`,
  () => `sk-ant-${random(90)}`,
  () => `hf_${random(34, LETTERS)}`,
  () => `eyJ${random(30)}.eyJ${random(60)}.${random(43)}`,
]

const MACHINE_MADE = [
  () => random(32),
  () => random(12),
  () => random(24, LETTERS),
  () => random(40, HEX),
  () => [8, 4, 4, 4, 12].map((length) => random(length, HEX)).join('-'),
  () => Buffer.from(bytes(32)).toString('base64'),
  () => `${random(24)}.${random(6)}.${random(27)}`,
  () => `${random(10, '123456789')}:${random(35)}`,
]

const CHOSEN = [
  () => words(3).join('-'),
  () => words(3).join('_'),
  () => words(3).join('.'),
  () => words(3).join(''),
  () => words(3).map(capital).join(''),
  () => `my${words(2).map(capital).join('')}`,
  () => `${words(1).map(capital).join('')}${random(4, '0123456789')}!`,
  () => `${random(5)}#${random(3)}$%${random(4)}`,
]

const TOKEN_KEYS = ['token', 'access_token', 'apiKey', 'AUTH_TOKEN', 'client_secret']
const PASSWORD_KEYS = ['password', 'DB_PASSWORD', 'db_pass', 'JWT_SECRET', 'passphrase']

type Layout = (key: string, value: string) => string

const PAIRS: Layout[] = [
  (key, value) => `${key}=${value}`,
  (key, value) => `+ export ${key}='${value}'`,
  (key, value) => `${key} = ${value}`,
  (key, value) => `  ${key}: ${value}`,
  (key, value) => `{"user":"app","${key}":"${value}"}`,
  (key, value) => `{ ${key}: \x1b[32m'${value}'\x1b[39m }`,
  (key, value) => `const ${key} = '${value}';`,
  (key, value) => `connect(host="db", ${key}="${value}")`,
  (key, value) => `level=debug ${key}=${value} attempt=2`,
  (key, value) => `Login(user=app, ${key}=${value}, retries=3)`,
  (key, value) => `{user: app, ${key}: ${value}, retries: 3}`,
  (key, value) => `Server=db;${key}=${value};Port=1`,
  (key, value) => `spring.datasource.${key}=${value}`,
  (key, value) => `GET /login?${key}=${value}&page=2`,
  (key, value) => `config/app.yml:12:${key}: ${value}`,
  (key, value) => `deploy --${key} ${value} --force`,
]

const HEADERS = [
  (value: string) => `> Authorization: Bearer ${value}`,
  (value: string) => `Cookie: theme=dark; session=${value}`,
  (value: string) => `x-api-key: ${value}`,
  (value: string) => `postgres://app:${encodeURIComponent(value)}@db/app`,
]

/** As a terminal gets it from grep, from a diff by words, and from a link. */
const SHOWN = [
  (value: string) => `using ${value} now`,
  (value: string) => `${value.slice(0, 7)}\x1b[01;31m\x1b[K${value.slice(7)}\x1b[m\x1b[K\r`,
  (value: string) => value.replace(/./g, '\x1b[32m$&\x1b[m'),
  (value: string) => `\x1b]8;;https://host/${value}\x1b\\open\x1b]8;;\x1b\\`,
  (value: string) => `10% ${value}\r\x1b[K20% ${value}\r\x1b[Kdone`,
]

export function* planted(): Generator<Planted> {
  drawn = 0
  for (let round = 0; round < ROUNDS; round++) {
    yield* inPairs(TOKEN_KEYS, MACHINE_MADE)
    yield* inPairs(PASSWORD_KEYS, [...MACHINE_MADE, ...CHOSEN])
    yield* inTexts('Headers, URLs', HEADERS, MACHINE_MADE)
    yield* inTexts('Tokens by prefix', SHOWN, TOKENS)
    for (const each of inTexts('Known values', SHOWN, [...MACHINE_MADE, ...CHOSEN])) {
      yield { ...each, isKnown: true }
    }
    const { privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' })
    const pem = String(privateKey.export({ type: 'pkcs8', format: 'pem' }))
    for (const newline of ['\n', '\r\n', '\r\r\n', '\x1b[m\r\n\x1b[32m+', '\\n']) {
      const text = pem.replaceAll('\n', newline)
      yield { kind: 'Private keys', secret: pem.split('\n').slice(1, -2).join(''), text }
    }
  }
}

function* inPairs(keys: string[], makers: (() => string)[]): Generator<Planted> {
  for (const key of keys) {
    const layouts = PAIRS.map((layout) => (value: string) => layout(key, value))
    yield* inTexts('Pairs', layouts, makers)
  }
}

function* inTexts(
  kind: string,
  layouts: ((value: string) => string)[],
  makers: (() => string)[],
): Generator<Planted> {
  for (const layout of layouts) {
    for (const make of makers) {
      const secret = make()
      yield { kind, secret, text: `${layout(secret)}\n` }
    }
  }
}
