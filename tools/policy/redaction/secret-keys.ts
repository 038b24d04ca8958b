import { isPublished } from '../published-names.js'

/**
 * How the name of a secret ends. Plurals are left out, because `tokens` is usually a count and
 * `secrets` a list of names.
 */
export const KEY_ENDING =
  'pass(?:word|wd|phrase)?|pwd|secret|token|authorization|credential|key(?:_base)?|cookie'

/** What each alternative of the ending has before its optional part. */
export const PAIR_WORDS = KEY_ENDING.replace(/\(.*?\)\?/g, '').split('|')

/**
 * The kind decides what is masked: a password may be any word or number, but a token is never a
 * plain word or a small number.
 */
export type KeyKind = 'password' | 'token' | 'header'

const ANY_KIND = new RegExp(`(?:${KEY_ENDING})$`)
const PASSWORD = /(?:password|passwd|passphrase|[a-z][_.-](?:pass|pwd))$/
const HEADER = /(?:authorization|cookie)$/
const TOKEN =
  /(?:secret|token|credential|(?:api|access|secret|private|signing|encryption|account)[_-]?key(?:_base)?)$/
/** Here `pass` is a verb. In the singular, `test_pass` may be the password of a test account. */
const NO_PASSWORD = /(?:^|[_.-])(?:tests|checks|should|must|did|will)[_.-]pass$/
const CURSOR = /(?:page|next|continuation|pagination)[_-]?token$/

export function kindOfKey(key: string): KeyKind | undefined {
  const ending = key.slice(-32).toLowerCase()
  if (!ANY_KIND.test(ending) || isPublished(key) || NO_PASSWORD.test(ending)) return undefined
  // In capitals, PWD is the working directory.
  if (PASSWORD.test(ending) || key === 'pwd' || key === 'Pwd') return 'password'
  if (HEADER.test(ending)) return 'header'
  return TOKEN.test(ending) && !CURSOR.test(ending) ? 'token' : undefined
}

const PACKAGE_NAME = /^[a-z\d@][a-z\d@/._-]*$/
const RELEASE = String.raw`\d{1,4}\.\d{1,3}\.\d{1,3}(?:-(?:alpha|beta|rc|next|canary)[.\d]{0,8})?`
const RANGE = String.raw`(?:(?:[~^]|[<>]=?) ?\d{1,4}(?:\.[\dx]{1,3}){0,2}|[~^]?${RELEASE})`
const VERSION = new RegExp(String.raw`^(?:${RANGE}(?: (?:\|\| )?${RANGE}){0,8}|workspace:[*~^])$`)

/** Packages have names such as `cookie` and `jsonwebtoken`. */
export function isVersion(key: string, value: string): boolean {
  return VERSION.test(value) && PACKAGE_NAME.test(key)
}
