import { viewOf } from './byte-view.js'
import type { Bytes, Span } from './spans.js'

/**
 * A longer form is searched for in pieces of this length. That bounds each comparison, and how much
 * text a stream holds back.
 */
const PIECE_LENGTH = 256
const SAMPLE_LENGTH = 4
const MAX_STEP = 8
const MULTIPLIER = 0x9e3779b1

/** Finds many strings in one pass, at a speed that hardly depends on how many there are. */
export class FormIndex {
  readonly #sorted: Bytes[]
  readonly #bySample = new Map<number, Bytes[]>()
  /** For each hash, one bit for each offset at which some form has such a sample. */
  readonly #offsets = new Uint8Array(1 << 16)
  /**
   * The distance between samples of the text: small enough that even the shortest form holds one.
   */
  #step = MAX_STEP
  #longest = 0

  constructor(forms: readonly Bytes[]) {
    const pieces = new Set<Bytes>()
    for (const form of forms) {
      for (let at = 0; at + PIECE_LENGTH < form.length; at += PIECE_LENGTH) {
        pieces.add(form.slice(at, at + PIECE_LENGTH))
      }
      pieces.add(form.slice(-PIECE_LENGTH))
      this.#step = Math.min(this.#step, form.length - SAMPLE_LENGTH + 1)
    }
    this.#sorted = [...pieces].sort()
    for (const piece of this.#sorted) this.#add(piece)
  }

  #add(piece: Bytes): void {
    this.#longest = Math.max(this.#longest, piece.length)
    let sample = sampleAt(piece, 0) << 8
    for (let offset = 0; offset < this.#step; offset++) {
      sample = (sample >>> 8) | (piece.charCodeAt(offset + SAMPLE_LENGTH - 1) << 24)
      const hash = Math.imul(sample, MULTIPLIER) >>> 16
      this.#offsets[hash] = (this.#offsets[hash] ?? 0) | (1 << offset)
    }
    const first = sampleAt(piece, 0)
    const alike = this.#bySample.get(first)
    if (alike) alike.push(piece)
    else this.#bySample.set(first, [piece])
  }

  /** Every occurrence, overlapping ones included. */
  find(text: Bytes): Span[] {
    const spans: Span[] = []
    if (this.#longest === 0) return spans
    const table = this.#offsets
    const step = this.#step
    const { length } = text
    const view = viewOf(text)
    for (let at = 0; at + SAMPLE_LENGTH <= length; at += step) {
      const offsets = table[Math.imul(view.getInt32(at, true), MULTIPLIER) >>> 16]
      if (!offsets) continue
      for (let offset = 0; offset < step && offset <= at; offset++) {
        if (offsets & (1 << offset)) this.#matchAt(text, at - offset, spans)
      }
    }
    return spans
  }

  #matchAt(text: Bytes, start: number, spans: Span[]): void {
    for (const form of this.#bySample.get(sampleAt(text, start)) ?? []) {
      const end = start + form.length
      if (text[end - 1] === form.at(-1) && text.slice(start, end) === form) spans.push([start, end])
    }
  }

  /**
   * The start of the longest tail that could be the beginning of a form, or else the text's length.
   */
  tailStart(text: Bytes): number {
    for (let at = Math.max(0, text.length - this.#longest + 1); at < text.length; at++) {
      if (at + SAMPLE_LENGTH <= text.length && !this.#bySample.has(sampleAt(text, at))) continue
      const tail = text.slice(at)
      if (this.#firstAfter(tail)?.startsWith(tail)) return at
    }
    return text.length
  }

  #firstAfter(text: Bytes): Bytes | undefined {
    let low = 0
    let high = this.#sorted.length
    while (low < high) {
      const middle = (low + high) >>> 1
      if ((this.#sorted[middle] ?? '') > text) high = middle
      else low = middle + 1
    }
    return this.#sorted[low]
  }
}

function sampleAt(text: Bytes, at: number): number {
  return (
    text.charCodeAt(at) |
    (text.charCodeAt(at + 1) << 8) |
    (text.charCodeAt(at + 2) << 16) |
    (text.charCodeAt(at + 3) << 24)
  )
}
