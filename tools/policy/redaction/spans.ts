import { unfinishedEscapeAt, withoutEscapes } from '../../base/terminal-text/escapes.js'

export const MASK = '***'

/**
 * Text with one character for each byte (latin1), so that any output survives the round trip.
 * Beware of `\s` and `trim()` on it: they take 0xA0, a part of many UTF-8 characters, for a space.
 */
export type Bytes = string

/** A stretch to mask. All are found in the original text, so no mask can hide another match. */
export type Span = readonly [start: number, end: number]

export function toBytes(text: string): Bytes {
  return Buffer.from(text).toString('latin1')
}

export function fromBytes(bytes: Bytes): string {
  return Buffer.from(bytes, 'latin1').toString()
}

/** In order, with those that overlap or touch made one. */
export function merge(spans: Span[]): Span[] {
  const merged: [number, number][] = []
  for (const [start, end] of spans.sort((a, b) => a[0] - b[0])) {
    const last = merged.at(-1)
    if (last && start <= last[1]) last[1] = Math.max(last[1], end)
    else merged.push([start, end])
  }
  return merged
}

/** Two stretches with only escape codes between them get one mask, and the codes stay. */
export function showsNothing(between: Bytes): boolean {
  if (between[0] !== '\x1b') return between === ''
  return withoutEscapes(between) === '' && unfinishedEscapeAt(between) === between.length
}

export function applyMasks(text: Bytes, spans: Span[]): Bytes {
  let masked = ''
  let position = 0
  for (const [start, end] of merge(spans)) {
    const between = text.slice(position, start)
    masked += position > 0 && showsNothing(between) ? between : between + MASK
    position = end
  }
  return masked + text.slice(position)
}

/** Adds each match of a global pattern. Unlike `matchAll`, this does not copy the pattern. */
export function addMatches(pattern: RegExp, text: Bytes, spans: Span[]): void {
  pattern.lastIndex = 0
  for (let match; (match = pattern.exec(text));) spans.push([match.index, pattern.lastIndex])
}

/** Where a global pattern next matches, or the end of the text. */
export function nextIndex(pattern: RegExp, text: Bytes, from: number): number {
  pattern.lastIndex = from
  return pattern.exec(text)?.index ?? text.length
}
