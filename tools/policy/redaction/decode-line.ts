import { fromBytes, type Bytes } from './spans.js'

const SEQUENCE = /[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}|[\xf0-\xf4][\x80-\xbf]{3}|[^]/g

/** The line as text. A byte that is not valid UTF-8 becomes the character with the same code. */
export function decodeLine(line: Bytes): string {
  if (!/[\x80-\xff]/.test(line)) return line
  const text = fromBytes(line)
  return text.includes('\ufffd') ? line.replace(SEQUENCE, decodeSequence) : text
}

/** The byte offset of each position in the decoded line, and of its end. */
export function byteOffsets(line: Bytes): number[] {
  const offsets: number[] = []
  for (const { 0: sequence, index } of line.matchAll(SEQUENCE)) {
    const units = decodeSequence(sequence).length
    for (let unit = 0; unit < units; unit++) offsets.push(index + unit)
  }
  offsets.push(line.length)
  return offsets
}

function decodeSequence(sequence: Bytes): string {
  if (sequence.length === 1) return sequence
  const character = fromBytes(sequence)
  return character.includes('\ufffd') ? sequence : character
}
