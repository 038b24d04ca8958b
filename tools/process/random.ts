import { closeSync, openSync, readSync } from 'node:fs'

const POOL_BYTES = 256

let pool: Buffer = Buffer.alloc(0)

/** The system's random bytes, in hexadecimal. Every run needs a few, and node:crypto is slow to load. */
export function randomHex(byteCount: number): string {
  if (pool.length < byteCount) pool = readPool()
  const hex = pool.toString('hex', 0, byteCount)
  pool = pool.subarray(byteCount)
  return hex
}

/** A read of this size is never cut short. */
function readPool(): Buffer {
  const bytes = Buffer.alloc(POOL_BYTES)
  try {
    const device = openSync('/dev/urandom', 'r')
    readSync(device, bytes)
    closeSync(device)
    return bytes
  } catch {
    // The process has no descriptor left, which must not keep it from recording that.
    return crypto.getRandomValues(bytes)
  }
}
