import { REUSED_BYTES, viewOf } from './byte-view.js'
import type { Bytes } from './spans.js'

const FIRST_AND_SECOND = 1
const SECOND_AND_THIRD = 2
/** The bit that makes an ASCII letter small, for each of four bytes. */
const SMALL = 0x20202020

/**
 * The words with which a pattern's matches begin. Most output holds none, and finding that out is
 * several times faster than running the pattern.
 */
export class Openings {
  readonly #words: readonly string[]
  /** For each two bytes, in which places of a word they stand. */
  readonly #places = new Uint8Array(1 << 16)

  /** Each word has three ASCII characters or more. Case is ignored. */
  constructor(words: readonly string[]) {
    this.#words = words.map((word) => word.toLowerCase())
    for (const word of words) {
      this.#places[pairAt(word, 0)]! |= FIRST_AND_SECOND
      this.#places[pairAt(word, 1)]! |= SECOND_AND_THIRD
    }
  }

  /** Where the first word starts, or -1. */
  firstIn(text: Bytes): number {
    // In pieces, so that a large text is not copied whole. A candidate needs three bytes.
    for (let offset = 0; offset < text.length; offset += REUSED_BYTES - 2) {
      const view = viewOf(text.slice(offset, offset + REUSED_BYTES))
      for (let at = 0; (at = nextCandidate(view, this.#places, at)) !== -1; at++) {
        if (this.#startsAt(text, offset + at)) return offset + at
      }
    }
    return -1
  }

  #startsAt(text: Bytes, start: number): boolean {
    const first = text.charAt(start).toLowerCase()
    return this.#words.some(
      (word) => word[0] === first && text.slice(start, start + word.length).toLowerCase() === word,
    )
  }
}

/** The next place whose three bytes could begin a word, or -1. */
function nextCandidate(view: DataView, places: Uint8Array, from: number): number {
  const length = view.byteLength
  for (let at = from; at <= length; at += 4) {
    // Of any three bytes, two neighbours lie at an even distance from `from`.
    for (; at + 4 <= length; at += 4) {
      const four = view.getInt32(at, true) | SMALL
      if (places[four & 0xffff]! | places[four >>> 16]!) break
    }
    for (let start = Math.max(from, at - 1); start < at + 3 && start + 3 <= length; start++) {
      const isFirst = places[(view.getUint16(start, true) | SMALL) & 0xffff]! & FIRST_AND_SECOND
      if (
        isFirst &&
        places[(view.getUint16(start + 1, true) | SMALL) & 0xffff]! & SECOND_AND_THIRD
      ) {
        return start
      }
    }
  }
  return -1
}

function pairAt(text: Bytes, at: number): number {
  return (text.charCodeAt(at) | (text.charCodeAt(at + 1) << 8) | SMALL) & 0xffff
}
