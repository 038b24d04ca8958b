// SHA-256 as FIPS 180-4 gives it, for the few small texts of a short run. See hash.ts.

const PRIMES: number[] = []
for (let number = 2; PRIMES.length < 64; number++) {
  if (PRIMES.every((prime) => number % prime !== 0)) PRIMES.push(number)
}
const fractionOf = (root: number): number => (root % 1) * 2 ** 32
const INITIAL = Int32Array.from(PRIMES.slice(0, 8), (prime) => fractionOf(Math.sqrt(prime)))
const CONSTANTS = Int32Array.from(PRIMES, (prime) => fractionOf(Math.cbrt(prime)))
const BLOCK_BYTES = 64

/** In hexadecimal. */
export function sha256(bytes: Uint8Array): string {
  // The padding is a set bit, zeros, and the length in bits as the last 8 bytes of a block.
  const padded = new Uint8Array(Math.ceil((bytes.length + 9) / BLOCK_BYTES) * BLOCK_BYTES)
  const view = new DataView(padded.buffer)
  padded.set(bytes)
  padded[bytes.length] = 0x80
  view.setBigUint64(padded.length - 8, BigInt(bytes.length * 8))

  const state = INITIAL.slice()
  for (let at = 0; at < padded.length; at += BLOCK_BYTES) compress(state, view, at)
  return Array.from(state, (word) => (word >>> 0).toString(16).padStart(8, '0')).join('')
}

const schedule = new Int32Array(64)

/** Rotations are written out, since a call costs more than all else before V8 optimises. */
function compress(state: Int32Array, view: DataView, at: number): void {
  let [a = 0, b = 0, c = 0, d = 0, e = 0, f = 0, g = 0, h = 0] = state
  for (let round = 0; round < 64; round++) {
    if (round < 16) schedule[round] = view.getInt32(at + round * 4)
    else {
      const x = schedule[round - 15]!
      const y = schedule[round - 2]!
      const sigma0 = ((x >>> 7) | (x << 25)) ^ ((x >>> 18) | (x << 14)) ^ (x >>> 3)
      const sigma1 = ((y >>> 17) | (y << 15)) ^ ((y >>> 19) | (y << 13)) ^ (y >>> 10)
      schedule[round] = schedule[round - 16]! + sigma0 + schedule[round - 7]! + sigma1
    }
    const sum0 = ((a >>> 2) | (a << 30)) ^ ((a >>> 13) | (a << 19)) ^ ((a >>> 22) | (a << 10))
    const sum1 = ((e >>> 6) | (e << 26)) ^ ((e >>> 11) | (e << 21)) ^ ((e >>> 25) | (e << 7))
    const choice = (e & f) ^ (~e & g)
    const majority = (a & b) ^ (a & c) ^ (b & c)
    const mixed = (h + sum1 + choice + CONSTANTS[round]! + schedule[round]!) | 0
    h = g
    g = f
    f = e
    e = (d + mixed) | 0
    d = c
    c = b
    b = a
    a = (mixed + sum0 + majority) | 0
  }
  state.set([a, b, c, d, e, f, g, h].map((word, index) => word + state[index]!))
}
