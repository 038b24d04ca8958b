// In source code a secret is quoted, and a bare value is an expression. In YAML, INI files and logs
// a bare value is the secret itself. So a value counts as code only where its line says so too.
import type { Bytes } from './spans.js'

/** A pair whose value has no quotes. */
export interface BarePair {
  /** The end of the line before the key. */
  before: Bytes
  key: Bytes
  separator: string
  /** The value, and some of the line after it. */
  rest: Bytes
}

const DECLARES =
  /(?:\b(?:const|let|var|readonly) |(?:^|export |declare )type |\b(?:my|our) \$|\b(?:this|self|exports)(?:\.|->)#?)$/
/** People choose these, so their values can look like the names in a program. */
const CHOSEN = /(?:pass(?:word|wd|phrase)?|pwd|secret|key|_base)$/i
/** A bare `token` is as often a parser's. These are not. */
const CREDENTIAL = /(?:auth|access|api|bearer|refresh|session|secret|private)[_.-]?token$/i
const HOLDS_SECRET = /\.\w*(?:token|secret|password|passwd|key|cookie|authorization)$/i
/** The objects from which programs read their settings. */
const OWNER =
  /^(?:this|self|options|opts|config|conf|settings|args|argv|params|props|req|request|env|ctx|context)\??\./

const NAME = /^[A-Za-z_$][\w$]*(?:(?:\??\.|->)[A-Za-z_$][\w$]*)*/
const WORD = /[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g
const TYPE = /^(?:any|unknown|string|number|boolean|str|bytes)(?:[);,[]| [|=] )/
const STARTS_EXPRESSION = /^(?:[(/\\]|!+[a-z]|qr\/|\$[a-z_]+\b)/
const ENDS_STATEMENT = /^;[ \t]*(?:$|\/[/*])/
const GOES_ON = /^(?:[),;]|!?\[|<| (?:\|\|?|&&|\?\??|=|[+-]|as|if|or) )/

export function isSourceCode({ before, key, separator, rest }: BarePair): boolean {
  if (TYPE.test(rest) || /^![01][,;} ]/.test(rest)) return true
  const isDeclared = DECLARES.test(before) && (separator === '=' || before.endsWith(' '))
  if (isDeclared && STARTS_EXPRESSION.test(rest)) return true
  if (/^\((?:\w+(?:[,:] |\) =>| << )|\) =>)/.test(rest)) return true
  if (separator === '=>' && /^[a-z]/.test(key) && isArrowBody(key, rest)) return true
  // A shift, a grammar's repetition, and Perl's lookups and calls.
  if (/^(?:1<<\d|1\*[a-z<]|\$?[\w:]+(?:->[{a-z]|::[a-z_]+\())/.test(rest)) return true
  if (separator === '=>' && /^\$[a-z_]+ ?[,;)]/.test(rest)) return true

  const name = NAME.exec(rest)?.[0]
  if (name === undefined || !readsAsWords(name)) return false
  const after = rest.slice(name.length)
  if (!/^(?:$|[ ),;[(<]|![.;[])/.test(after)) return false
  if (isDeclared || OWNER.test(name) || name === camelCase(key)) return true
  const isMember = name.includes('.')
  if (isMember && /^(?:[([]|;$)/.test(after) && (after !== ';' || HOLDS_SECRET.test(name))) {
    return true
  }
  if (CHOSEN.test(key)) return false

  if (/^[([<]/.test(after) || HOLDS_SECRET.test(name)) return true
  if (CREDENTIAL.test(key) || !/[a-z]/.test(key)) return false
  if (ENDS_STATEMENT.test(after)) return true
  if (separator === '=') return isMember || GOES_ON.test(after)
  // A parameter with its type.
  return (isMember || /\([^)]*$/.test(before) || !after.startsWith(',')) && GOES_ON.test(after)
}

/** In `token => token.value`, the key is a function's parameter. */
function isArrowBody(key: Bytes, rest: Bytes): boolean {
  return rest.startsWith(`${key}.`) || rest.includes(`(${key})`)
}

/** For `refresh_token: refreshToken`. A key of one word has none: `password: password` is data. */
function camelCase(key: Bytes): Bytes | undefined {
  const name = key.replace(/_([a-z])/g, (_, letter: string) => letter.toUpperCase())
  return /^[a-z]+[A-Z]/.test(name) ? name : undefined
}

/** Whether a name is made of words, as a random string is not. */
function readsAsWords(name: Bytes): boolean {
  const words = name.match(WORD) ?? []
  const letters = words.filter((word) => !/\d/.test(word))
  if (/\d[A-Za-z\d]/.test(name) || words.length - letters.length > 2) return false
  const isWord = (word: string): boolean => word.length <= 3 || /[aeiouy]/i.test(word)
  const average = letters.join('').length / letters.length
  return letters.every(isWord) && (average >= 3 || name.length <= 7)
}
