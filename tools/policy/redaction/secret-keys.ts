import { isPublished } from '../published-names.js'

/**
 * How the name of a secret ends. Plurals are left out, because `tokens` is usually a count and
 * `secrets` a list of names.
 */
export const KEY_ENDING =
  'pass(?:word|wd|phrase)?|pwd|secret|token|authorization|credential|key(?:_base)?|cookie'

/**
 * The kind decides what is masked: a password may be any word or number, but a token is never a
 * plain word or a small number.
 */
export type KeyKind = 'password' | 'token' | 'header'

const PASSWORD = /(?:password|passwd|passphrase|[a-z][_.-](?:pass|pwd))$/
const HEADER = /(?:authorization|cookie)$/
const TOKEN =
  /(?:secret|token|credential|(?:api|access|secret|private|signing|encryption|account)[_-]?key(?:_base)?)$/
const CURSOR = /(?:page|next|continuation|pagination)[_-]?token$/

export function kindOfKey(key: string): KeyKind | undefined {
  if (isPublished(key)) return undefined
  const ending = key.slice(-32).toLowerCase()
  // In capitals, PWD is the working directory.
  if (PASSWORD.test(ending) || key === 'pwd' || key === 'Pwd') return 'password'
  if (HEADER.test(ending)) return 'header'
  return TOKEN.test(ending) && !CURSOR.test(ending) ? 'token' : undefined
}
