import { hash } from 'node:crypto'
import { readFileSync } from 'node:fs'
import { sha256 } from '@noble/hashes/sha2.js'

/**
 * Loading node:crypto takes up to 16 ms, and a short run hashes only a few small texts. Up to about
 * this many bytes in all, JavaScript is done sooner.
 */
let bytesLeft = 4096

export function hashOf(content: string | Buffer): string {
  bytesLeft -= content.length + 64
  if (bytesLeft <= 0) return hash('sha256', content)
  return Buffer.from(sha256(Buffer.from(content))).toString('hex')
}

/** Null for a file that cannot be read, which no recorded hash equals. */
export function hashFile(path: string): string | null {
  try {
    return hashOf(readFileSync(path))
  } catch {
    return null
  }
}
