// Controls, and the characters that reorder or hide text. The ranges are spelt out because
// Unicode property classes take milliseconds to compile, on every start.
const HIDDEN =
  // eslint-disable-next-line no-control-regex
  /[\0-\x08\n-\x1f\x7f-\x9f\xad\u061c\u180e\u200b-\u200f\u2028-\u202e\u2060-\u206f\ufeff\ufff9-\ufffb\u{e0000}-\u{e01ef}]/gu

const SHORT: Record<string, string> = { '\n': '\\n', '\r': '\\r' }

/** Spells out what a terminal would obey or a reader would miss, line breaks included. */
export function visible(text: string): string {
  return text.replace(HIDDEN, (character) => {
    const code = character.codePointAt(0)?.toString(16) ?? ''
    return SHORT[character] ?? (code.length > 4 ? `\\u{${code}}` : escapeUnits(character))
  })
}

/** As JSON escapes it. */
export function escapeUnits(text: string): string {
  return text.replace(/[^]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`)
}
