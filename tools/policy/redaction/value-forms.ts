import { escapeUnits } from '../../base/visible.js'
import { toBytes, type Bytes } from './spans.js'

export const MIN_VALUE_LENGTH = 6
const MIN_LEAF_LENGTH = 8

/**
 * Whether a value is too short or plain to mask everywhere. Its masks would blank out ordinary
 * words, from which a reader could guess it.
 */
export function isWeakValue(value: string): boolean {
  const trimmed = value.trim()
  return trimmed.length < MIN_VALUE_LENGTH || /^[a-z]{1,11}$/.test(trimmed)
}

/** A value, and the pieces of it that programs print on their own. */
export function partsOf(value: string): string[] {
  if (/^[\w.+/=-]+$/.test(value)) return [value]
  const lines = value.split(/[\r\n]+/).map((line) => line.trim())
  const parts = [
    value.trim(),
    ...lines.filter((line) => /[^ -/:-@[-`{-~]/.test(line)),
    ...jsonLeaves(value.trim()),
  ]
  return [...new Set([...parts, ...parts.flatMap(urlPasswords)])]
}

function jsonLeaves(value: string): string[] {
  if (!/^[[{"]/.test(value)) return []
  const leaves: string[] = []
  try {
    JSON.parse(value, (_key, leaf: unknown) => {
      if (typeof leaf === 'string' && leaf.length >= MIN_LEAF_LENGTH) leaves.push(leaf)
      return leaf
    })
  } catch {
    return []
  }
  return leaves.flatMap(partsOf)
}

function urlPasswords(value: string): string[] {
  if (!value.includes('://')) return []
  const password = /:\/\/[^\s/:]*:([^\s/]+)@/.exec(value)?.[1]
  if (password === undefined) return []
  try {
    return [password, decodeURIComponent(password)]
  } catch {
    return [password]
  }
}

/** Every spelling in which a value is looked for. */
export function formsOf(value: string): Bytes[] {
  const bytes = toBytes(value)
  if (/^[\w.-]+$/.test(value)) return [bytes, ...base64Forms(bytes)]
  return [
    bytes,
    bytes.replace(/\r?\n/g, '\n'),
    bytes.replace(/\r?\n/g, '\r\n'),
    // A terminal puts a CR before each LF, even after a CR.
    bytes.replace(/\r?\n/g, '\r\r\n'),
    ...base64Forms(bytes),
    ...urlForms(bytes),
    ...jsonForms(value),
    ...quotedForms(bytes),
  ]
}

/** Inside a longer text, a value starts at any of three places in a base64 group. */
function base64Forms(bytes: Bytes): Bytes[] {
  const forms = [btoa(`${bytes}\n`)]
  for (const shift of [0, 1, 2]) {
    const encoded = btoa('\0'.repeat(shift) + bytes)
    // The characters at either edge also hold bits of the neighbouring bytes.
    const start = Math.ceil((shift * 4) / 3)
    const end = Math.floor(((shift + bytes.length) * 4) / 3)
    forms.push(encoded.slice(start, end), encoded.slice(start))
  }
  // Each run builds these at start-up, and three calls on one string are quicker than twenty.
  const padded = forms.join(' ')
  const urlSafe = padded.replaceAll('+', '-').replaceAll('/', '_')
  return [...new Set(`${padded} ${urlSafe} ${urlSafe.replaceAll('=', '')}`.split(' '))]
}

// The characters that each encoder escapes: RFC 3986, encodeURIComponent, HTML forms, Python's
// quote, and encodeURI.
const URL_ESCAPED = [
  /[^\w.~-]/g,
  /[^\w.~!*'()-]/g,
  /[^\w.*-]/g,
  /[^\w.~/-]/g,
  /[^\w.~!*'();/?:@&=+$,#-]/g,
]

function urlForms(bytes: Bytes): Bytes[] {
  return URL_ESCAPED.flatMap((escaped) => {
    const lower = bytes.replace(escaped, (byte) => `%${hex(byte)}`)
    const upper = lower.replace(/%../g, (escape) => escape.toUpperCase())
    return [upper, lower, upper.replaceAll('%20', '+')]
  })
}

/**
 * The value inside a JSON string: as JavaScript escapes it, once and twice, and as Python, PHP and
 * Go do.
 */
function jsonForms(value: string): Bytes[] {
  const plain = JSON.stringify(value).slice(1, -1)
  const ascii = plain.replace(/[^ -~]/g, escapeUnits)
  return [
    plain,
    JSON.stringify(plain).slice(1, -1),
    ascii,
    ascii.replaceAll('/', '\\/'),
    plain.replace(/[<>&]/g, escapeUnits),
  ].map(toBytes)
}

/**
 * The value between single quotes, as console.log of an object, Python's repr and a shell's `set
 * -x` print it.
 */
function quotedForms(bytes: Bytes): Bytes[] {
  const doubled = bytes.replaceAll('\\', '\\\\')
  return [doubled, doubled.replaceAll("'", "\\'"), bytes.replaceAll("'", "'\\''")]
}

function hex(byte: Bytes): string {
  return byte.charCodeAt(0).toString(16).padStart(2, '0')
}
