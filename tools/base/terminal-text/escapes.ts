/* eslint-disable no-control-regex */
// What masks a text and what strips it must agree on where a code ends, or stripping could join the
// halves of a secret. So both use this grammar (ECMA-48), and not `stripVTControlCharacters`, which
// knows neither a code that is cut off nor the strings of DCS and APC.

/** Under `screen` and `tmux`, the code that resets colours ends in a shift-in. */
const CONTROL_SEQUENCE = String.raw`\[[0-?]*[ -/]*[@-~]?\x0f?`
/** A link or a title. One that is never closed ends with its line. */
const STRING = String.raw`[\]PX^_][^\x07\x1b\r\n]*(?:\x07|\x1b\\)?`

/** What follows the ESC of a code. A code that is cut off matches as far as it goes. */
export const AFTER_ESC = String.raw`(?:${CONTROL_SEQUENCE}|${STRING}|[ -/]*[0-~]?)`
export const ESCAPE = new RegExp(String.raw`\x1b${AFTER_ESC}`, 'g')

const UNFINISHED = /\x1b(?:\[[0-?]*[ -/]*|[\]PX^_][^\x07\x1b\r\n]*\x1b?|[ -/]*)$/
const LONGEST_UNFINISHED = 4096

export function withoutEscapes(text: string): string {
  return text.includes('\x1b') ? text.replace(ESCAPE, '') : text
}

/** Where a code starts that the end of the text cuts off; the text's length if there is none. */
export function unfinishedEscapeAt(text: string): number {
  const last = text.lastIndexOf('\x1b')
  if (last === -1 || last < text.length - LONGEST_UNFINISHED) return text.length
  // A last ESC may be the first half of what closes a string.
  const from = Math.max(0, text.lastIndexOf('\x1b', last - 1), text.length - LONGEST_UNFINISHED)
  const found = text.slice(from).search(UNFINISHED)
  return found === -1 ? text.length : from + found
}
