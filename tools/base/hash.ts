import { hash } from 'node:crypto'
import { readFileSync } from 'node:fs'

export function hashOf(content: string | Buffer): string {
  return hash('sha256', content)
}

/** Null for a file that cannot be read, which no recorded hash equals. */
export function hashFile(path: string): string | null {
  try {
    return hashOf(readFileSync(path))
  } catch {
    return null
  }
}
