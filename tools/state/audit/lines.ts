import { fstatSync, readSync } from 'node:fs'
import { NEWLINE } from './record.js'

export const BLOCK_BYTES = 64 * 1024
/** Most records are shorter. */
const LINE_BYTES = 1024

export function readRange(file: number, start: number, end: number): Buffer {
  const bytes = Buffer.allocUnsafe(end - start)
  return bytes.subarray(0, readSync(file, bytes, 0, bytes.length, start))
}

/** At least `least` bytes from `start`, and on to the end of that line. Undefined if it has no end. */
export function wholeLines(file: number, start: number, least: number): Buffer | undefined {
  for (let extra = LINE_BYTES; ; extra *= 4) {
    const bytes = readRange(file, start, start + least + extra)
    const cut = bytes.indexOf(NEWLINE, least)
    if (cut !== -1) return bytes.subarray(0, cut + 1)
    if (bytes.length < least + extra) return undefined
  }
}

export function lineAt(file: number, start: number): string {
  return (wholeLines(file, start, 0) ?? restOf(file, start)).toString()
}

export function restOf(file: number, start: number): Buffer {
  return readRange(file, start, Math.max(start, fstatSync(file).size))
}

// Both cut blocks at a newline before decoding, since a block may end inside a character.

export function* linesForwards(file: number): Generator<string> {
  const { size } = fstatSync(file)
  let pending: Buffer[] = []
  for (let start = 0; start < size; start += BLOCK_BYTES) {
    const block = readRange(file, start, Math.min(start + BLOCK_BYTES, size))
    const cut = block.lastIndexOf(NEWLINE)
    if (cut !== -1) {
      yield* decode([...pending, block.subarray(0, cut)])
      pending = []
    }
    pending.push(block.subarray(cut + 1))
  }
  yield* decode(pending)
}

export function* linesBackwards(file: number): Generator<string> {
  let pending: Buffer[] = []
  for (let end = fstatSync(file).size; end > 0; end -= BLOCK_BYTES) {
    const block = readRange(file, Math.max(0, end - BLOCK_BYTES), end)
    const cut = block.indexOf(NEWLINE)
    if (cut !== -1) {
      yield* decode([block.subarray(cut + 1), ...pending]).reverse()
      pending = []
    }
    pending.unshift(cut === -1 ? block : block.subarray(0, cut))
  }
  yield* decode(pending)
}

function decode(parts: Buffer[]): string[] {
  return Buffer.concat(parts).toString().split('\n')
}
