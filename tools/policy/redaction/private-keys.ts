import { nextIndex, type Bytes, type Span } from './spans.js'

/** Inside a key, how many lines have passed since the last full line of its body. */
export type KeyState = number | undefined

const HEADER = /-----BEGIN [A-Z\d ]{0,20}PRIVATE KEY(?: BLOCK)?-----/g
const LINE_END = /\r{0,2}\n|\r{1,2}$|-----END /g
const FULL_LINE = /[A-Za-z\d+/]{40}/
const ONLY_BASE64 = /^[ \t"'+>-]{0,40}[A-Za-z\d/=\\][A-Za-z\d+/=\\]*[ "',]{0,8}$/
/**
 * Header fields, which come before a key's body. An OpenPGP key can have a Comment for each user.
 */
const FIELD = /(?:Proc-Type|DEK-Info|Version|Comment|Charset|Hash): /
/**
 * A key ends after this many lines that are not its body, so a stray BEGIN line cannot hide a whole
 * log.
 */
const MAX_OTHER_LINES = 5

/**
 * Adds the body of each PEM private key, line by line, since a logger may put a prefix on each.
 * Returns the state in which the text after this one starts.
 */
export function addPrivateKeys(text: Bytes, initial: KeyState, spans: Span[]): KeyState {
  let state = initial
  let at = 0
  if (state === undefined && !text.includes('PRIVATE KEY')) return undefined
  while (at < text.length) {
    if (state === undefined) {
      HEADER.lastIndex = at
      if (!HEADER.test(text)) return undefined
      at = HEADER.lastIndex
      state = 1
    }
    const end = nextIndex(LINE_END, text, at)
    const line = text.slice(at, end)
    const full = FULL_LINE.test(line)
    const closed = text[end] === '-'
    // The last line of a body is short, and so is the whole body when it shares the footer's line.
    const last = (state === 0 && !closed) || (closed && /[A-Za-z\d+/]{16}/.test(line))
    if (line !== '' && (full || last || ONLY_BASE64.test(line))) spans.push([at, end])
    if (end === text.length) break
    at = LINE_END.lastIndex
    if (closed) state = undefined
    else if (full) state = 0
    else if (state === 0 || !belongsToKey(line)) {
      state = state < MAX_OTHER_LINES ? state + 1 : undefined
    }
  }
  return state
}

function belongsToKey(line: Bytes): boolean {
  return FIELD.test(line) || (line.length >= 16 && ONLY_BASE64.test(line))
}
