/* eslint-disable no-control-regex */
import { KEY_ENDING, kindOfKey, type KeyKind } from './secret-keys.js'
import { nextIndex, type Bytes, type Span } from './spans.js'

const GAP = String.raw`[ \t]{0,24}`
const PAIR = new RegExp(
  String.raw`(${KEY_ENDING})(?:(?:\\{0,3}["']\]?)?${GAP}(=>|:=|:(?!:)|=(?!=))${GAP}| (?<=--[\w-]{1,32} )(?!-))`,
  'gi',
)
const OPENING_QUOTE = /\\{0,3}["'`]/y
const SCHEME = /(?:bearer|basic|token|digest|negotiate|bot|apikey) +/iy
const BARE_END = /[\0- ]|[&;,](?=["'\\]|[\w.-]{1,40}[=:])|\\?["'`](?!\w)/g
const HEADER_END = /[\r\n\x1b]|\\?["'](?![\w/+])(?<!=\\?")(?!, ?\w{1,20}=)/g

const PLACEHOLDER =
  /^(?:true|false|null|none|nil|undefined|\*+|\$\{.*|\$\(.*|<[\w -]*>?|\[redacted\]?|%s)$/i
const VARIABLE = /^\$[A-Z_]+$/
const CODE = /^(?:[A-Za-z_.]+\(|process\.env\b|os\.environ\b|[[{])/
const NAME = /^(?:[A-Z]?[a-z]{1,15}|[A-Z]{1,15}(?:_[A-Z]{1,15}\d?){0,6})[.:!?]?$/
const STATUS =
  /^(?:required|missing|invalid|incorrect|expired|empty|unset|string|yes|no|ok|changed|updated)\.?$/i

/** The values in `password=...`, `"token": "..."`, `--api-key ...` and `Authorization: ...`. */
export function addPairs(text: Bytes, weak: ReadonlySet<Bytes>, spans: Span[]): void {
  if (!/[:=]|--/.test(text)) return
  PAIR.lastIndex = 0
  for (let match; (match = PAIR.exec(text));) {
    const [whole, ending = '', separator] = match
    const kind = kindOfKey(keyBefore(text, match.index) + ending)
    if (!kind) continue
    const assigned = separator === '=' && !whole.includes(' ')
    const value = readValue(text, PAIR.lastIndex, kind, assigned)
    if (!value) continue
    // The search goes on after the value, so no text is read twice and the time stays linear.
    PAIR.lastIndex = value.end
    const content = text.slice(value.start, value.end)
    if (content === '') continue
    const sentenceGoesOn = /^ [A-Za-z(]+(?![\w.-]*[=:])/.test(text.slice(value.end, value.end + 40))
    if (weak.has(content) || isSecret(content, kind, value.certain, sentenceGoesOn)) {
      spans.push([value.start, value.end])
    }
  }
}

function keyBefore(text: Bytes, end: number): Bytes {
  let start = end
  while (start > end - 16 && /[\w.-]/.test(text[start - 1] ?? '')) start--
  return text.slice(start, end)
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

function isSecret(value: Bytes, kind: KeyKind, certain: boolean, sentenceGoesOn: boolean): boolean {
  if (PLACEHOLDER.test(value) || VARIABLE.test(value)) return false
  if (kind !== 'password' && /^(?:\d{1,5}|\W{1,3})$/.test(value)) return false
  if (certain) return true
  if (CODE.test(value) || STATUS.test(value) || !/\w/.test(value)) return false
  return !NAME.test(value) || (kind === 'password' && !sentenceGoesOn)
}

function matchAt(pattern: RegExp, text: Bytes, at: number): string {
  pattern.lastIndex = at
  return pattern.exec(text)?.[0] ?? ''
}
