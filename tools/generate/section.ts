import { Failure } from '../define/failure.js'
import { SIGNATURE } from './generated-file.js'
import { END_MARKER, outline, START_MARKER, type Marker } from './markers.js'

/** Puts `content` between a Markdown file's markers, or appends it. No other byte changes. */
export function withSection(path: string, file: Buffer, content: string): Buffer {
  // Latin-1 maps bytes to characters and back without loss, whatever the real encoding is.
  const bytes = file.toString('latin1')
  if (isUtf16(file)) {
    throw invalid(`${path} is UTF-16, so a table cannot be added to it. Save it as UTF-8.`)
  }
  const newline = usualNewline(bytes)
  const section = Buffer.from(`\n\n${content}\n\n`.replaceAll('\n', newline))

  const { markers, unclosed } = outline(bytes)
  checkOrder(path, markers)
  const [start, end] = markers
  if (start && end) {
    return Buffer.concat([file.subarray(0, start.to), section, file.subarray(end.from)])
  }
  if (unclosed) {
    throw invalid(
      `${path}:${unclosed.line} this ${unclosed.what} is never closed, so it would swallow ` +
        `the table. Close it, or put ${START_MARKER} and ${END_MARKER} above it.`,
    )
  }
  const opening = Buffer.from(newline.repeat(missingNewlines(bytes)) + START_MARKER)
  return Buffer.concat([file, opening, section, Buffer.from(END_MARKER + newline)])
}

/** The file without the markers and what ops gen put between them. Undefined if it has none. */
export function withoutSection(file: Buffer): Buffer | undefined {
  const bytes = file.toString('latin1')
  if (!bytes.includes(SIGNATURE)) return undefined
  const [start, end, third] = outline(bytes).markers
  if (start?.kind !== 'start' || end?.kind !== 'end' || third) return undefined
  if (!bytes.slice(start.to, end.from).includes(SIGNATURE)) return undefined
  const before = bytes.slice(0, start.from)
  const after = bytes.slice(end.to)
  // One of the blank lines around the section goes with it.
  const isOwnBlock = /(^|\n\r?\n)$/.test(before)
  const rest =
    after.trim() === ''
      ? before.replace(/(?<=\n)\r?\n$/, '')
      : before + (isOwnBlock ? after.replace(/^(\r?\n){1,2}/, '') : after)
  return Buffer.from(rest, 'latin1')
}

function checkOrder(path: string, markers: Marker[]): void {
  const [start, secondStart] = markers.filter((marker) => marker.kind === 'start')
  const [end, secondEnd] = markers.filter((marker) => marker.kind === 'end')
  const at = (marker: Marker, message: string): Failure =>
    invalid(`${path}:${marker.line} ${message}`)
  const notCode = 'outside any code block, or remove this marker.'

  if (secondStart) throw at(secondStart, `a second ${START_MARKER}. Keep one pair of markers.`)
  if (secondEnd) throw at(secondEnd, `a second ${END_MARKER}. Keep one pair of markers.`)
  if (start && !end) {
    throw at(start, `${START_MARKER} has no ${END_MARKER}. Add it after the table, ${notCode}`)
  }
  if (end && !start) {
    throw at(end, `${END_MARKER} has no ${START_MARKER}. Add it before the table, ${notCode}`)
  }
  if (start && end && end.from < start.from) {
    throw at(end, `${END_MARKER} comes before ${START_MARKER} on line ${start.line}. Swap them.`)
  }
}

function isUtf16(file: Buffer): boolean {
  const head = file.subarray(0, 2)
  return head.includes(0) || ['fffe', 'feff'].includes(head.toString('hex'))
}

function usualNewline(bytes: string): string {
  const all = bytes.split('\n').length - 1
  const crlf = bytes.split('\r\n').length - 1
  return crlf * 2 > all ? '\r\n' : '\n'
}

/** How many line breaks it takes to leave a blank line after the user's text. */
function missingNewlines(bytes: string): number {
  if (bytes === '' || /\n\r?\n$/.test(bytes)) return 0
  return bytes.endsWith('\n') ? 1 : 2
}

function invalid(message: string): Failure {
  return new Failure('INVALID_DEFINITION', message)
}
