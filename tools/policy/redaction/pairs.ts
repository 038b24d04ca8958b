/* eslint-disable no-control-regex */
import { Openings } from './openings.js'
import { isVersion, KEY_ENDING, kindOfKey, PAIR_WORDS, type KeyKind } from './secret-keys.js'
import { isSourceCode } from './source-code.js'
import { nextIndex, type Bytes, type Span } from './spans.js'

/** How much of a line, on either side of a key, can tell source code from data. */
const CONTEXT = 120
const GAP = String.raw`[ \t]{0,24}`
const PAIR = new RegExp(
  String.raw`(${KEY_ENDING})(?:(?:\\{0,3}["']\]?)?${GAP}(=>|:=|:(?!:)|=(?!=))${GAP}| (?<=--[\w-]{1,32} )(?!-))`,
  'gi',
)
const OPENINGS = new Openings(PAIR_WORDS)
const OPENING_QUOTE = /\\{0,3}["'`]/y
const SCHEME = /(?:bearer|basic|token|digest|negotiate|bot|apikey) +/iy
const BARE_END = /[\0- ]|[&;,](?=["'\\]|[\w.-]{1,40}[=:])|\\?["'`](?!\w)/g
const HEADER_END = /[\r\n\x1b]|\\?["'](?![\w/+])(?<!=\\?")(?!, ?\w{1,20}=)/g

const PLACEHOLDER =
  /^(?:(?:true|false|null|none|nil|undefined)[.):]{0,2}|\*+|\$\{.*|\$\(.*|<[\w -]*>?|\[redacted\]?|%[sr])$/i
const EXAMPLE = /^your[a-z_-]{0,30}(?:key|token|secret|password|here)$/i
/** In `print("token=" + name)`, the quote after the key closes a string. */
const BETWEEN_STRINGS = /^(?: \+ [a-z]|, [a-z])/
/** What grep puts after the name of a file. */
const LINE_NUMBER = /\d{1,5}:(?!\d{6})/y
const VARIABLE = /^\$[A-Z_]+$/
const CODE = /^(?:[A-Za-z_.]+\(|process\.env\b|os\.environ\b|[[{])/
const NAME = /^(?:[A-Z]?[a-z]{1,15}|[A-Z]{1,15}(?:_[A-Z]{1,15}\d?){0,6})[.:!?]?$/
const STATUS =
  /^(?:required|missing|invalid|incorrect|expired|empty|unset|string|yes|no|ok|changed|updated)\.?$/i

/** The values in `password=...`, `"token": "..."`, `--api-key ...` and `Authorization: ...`. */
export function addPairs(text: Bytes, weak: ReadonlySet<Bytes>, spans: Span[]): void {
  if (!/[:=]|--/.test(text)) return
  const first = OPENINGS.firstIn(text)
  if (first === -1) return
  PAIR.lastIndex = first
  for (let match; (match = PAIR.exec(text));) {
    const [whole, ending = '', separator] = match
    const start = keyStart(text, match.index)
    const key = text.slice(start, match.index) + ending
    const kind = kindOfKey(key)
    if (!kind) continue
    const isFileName = whole === `${ending}:` && text[start - 1] === '/'
    if (isFileName && matchAt(LINE_NUMBER, text, PAIR.lastIndex)) continue
    const assigned = separator === '=' && !whole.includes(' ')
    const value = readValue(text, PAIR.lastIndex, kind, assigned)
    if (!value) continue
    const content = text.slice(value.start, value.end)
    if (value.certain && BETWEEN_STRINGS.test(content)) continue
    const isBare = value.start === PAIR.lastIndex && separator !== undefined
    if (isBare && whole.endsWith(' ') && !weak.has(content)) {
      // In `this.token`, the owner belongs to what comes before the key.
      const name = key.slice(key.lastIndexOf('.') + 1)
      const end = start + key.length - name.length
      const before = text
        .slice(Math.max(0, end - CONTEXT), end)
        .replace(/^[^]*[\r\n][ \t]*|^[ \t]+/, '')
      const rest = text.slice(value.start, value.start + CONTEXT).replace(/[\r\n][^]*/, '')
      // The search goes on inside the expression, which may hold a pair of its own.
      if (content.length < CONTEXT && isSourceCode({ before, key, separator, rest })) continue
    }
    // The search goes on after the value, so no text is read twice and the time stays linear.
    PAIR.lastIndex = value.end
    if (content === '') continue
    const sentenceGoesOn = /^ [A-Za-z(]+(?![\w.-]*[=:])/.test(text.slice(value.end, value.end + 40))
    if (weak.has(content) || isSecret(content, key, kind, value.certain, sentenceGoesOn)) {
      spans.push([value.start, value.end])
    }
  }
}

function keyStart(text: Bytes, ending: number): number {
  let start = ending
  while (start > ending - 48 && /[\w.-]/.test(text[start - 1] ?? '')) start--
  return start
}

interface Value {
  start: number
  end: number
  /**
   * The value is quoted, or follows `=` with no space, so it is data and not part of a sentence.
   */
  certain: boolean
}

function readValue(text: Bytes, at: number, kind: KeyKind, assigned: boolean): Value | undefined {
  const quote = matchAt(OPENING_QUOTE, text, at)
  const scheme = matchAt(SCHEME, text, at + quote.length)
  const start = at + quote.length + scheme.length
  if (quote) return { start, end: closingQuote(text, start, quote), certain: true }
  // An object is not masked as a whole: each pair inside it is judged by its own key.
  if (!assigned && text[start] === '{') return undefined
  let end = nextIndex(BARE_END, text, start)
  const hasFields =
    kind === 'header' && /^(?:[\w.-]+=[^= ]|AWS4-)/.test(text.slice(start, start + 64))
  if (hasFields) end = nextIndex(HEADER_END, text, start)
  while (end > start && ',;)]}'.includes(text.charAt(end - 1))) end--
  return { start, end, certain: assigned }
}

/** A quote that is never closed runs to the end of the line. */
function closingQuote(text: Bytes, from: number, quote: string): number {
  for (let at = from; at < text.length; at++) {
    if (text[at] === '\n' || text[at] === '\r' || text.startsWith(quote, at)) return at
    if (text[at] === '\\' && text[at + 1] !== '\n') at++
  }
  return text.length
}

function isSecret(
  value: Bytes,
  key: Bytes,
  kind: KeyKind,
  certain: boolean,
  sentenceGoesOn: boolean,
): boolean {
  if (PLACEHOLDER.test(value) || VARIABLE.test(value) || EXAMPLE.test(value)) return false
  if (isVersion(key, value)) return false
  if (kind !== 'password' && /^(?:\d{1,5}|\W{1,3})$/.test(value)) return false
  // A constant that spells its own name, as in `XToken = "x-token"`.
  if (/[a-z]Token$/i.test(key) && lettersOf(value) === lettersOf(key)) return false
  if (certain) return true
  if (CODE.test(value) || STATUS.test(value) || !/\w/.test(value)) return false
  const mayBeWord = kind === 'password' || (key.endsWith('_SECRET') && /[a-z]/.test(value))
  return !NAME.test(value) || (mayBeWord && !sentenceGoesOn)
}

function lettersOf(text: Bytes): Bytes {
  return text.replace(/[_-]/g, '').toLowerCase()
}

function matchAt(pattern: RegExp, text: Bytes, at: number): string {
  pattern.lastIndex = at
  return pattern.exec(text)?.[0] ?? ''
}
