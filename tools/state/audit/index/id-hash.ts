// Rows hold hashes in place of ids. Two ids with one hash only make a reader open a record in vain.

export const NO_ID = 0

/** FNV-1a, cut to the 30 bits that V8 keeps in a Set without allocating. */
export function hashOfId(id: unknown): number {
  if (typeof id !== 'string') return NO_ID
  let hash = 0x811c9dc5
  for (let at = 0; at < id.length; at++) hash = Math.imul(hash ^ id.charCodeAt(at), 0x01000193)
  return hash >>> 2 || 1
}

const SIEVE_MASK = 0xffff

/** A set that is asked about every row, so a sieve answers for most of those that it lacks. */
export class HashSet {
  readonly #sieve = new Uint8Array(SIEVE_MASK + 1)
  readonly #hashes = new Set<number>()

  constructor(hashes: Iterable<number> = []) {
    for (const hash of hashes) this.add(hash)
  }

  get size(): number {
    return this.#hashes.size
  }

  add(hash: number): void {
    if (hash === NO_ID) return
    this.#sieve[hash & SIEVE_MASK] = 1
    this.#hashes.add(hash)
  }

  /** The first position from `from` at which `column` holds one of the hashes, or -1. */
  nextIn(column: Uint32Array, from: number): number {
    const sieve = this.#sieve
    for (let row = from; row < column.length; row++) {
      const hash = column[row] ?? NO_ID
      if (sieve[hash & SIEVE_MASK] === 1 && this.#hashes.has(hash)) return row
    }
    return -1
  }
}
