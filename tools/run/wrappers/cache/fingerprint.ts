import { createHash } from 'node:crypto'
import { closeSync, constants, fstatSync, openSync, readSync } from 'node:fs'
import { resolve } from 'node:path'
import { setImmediate as nextTurn } from 'node:timers/promises'
import { codeOf } from '../../../base/errors.js'
import { hashOf } from '../../../base/hash.js'
import { compareText } from '../../../base/text.js'
import { cancelled } from '../../../define/failure.js'

const CHUNK_BYTES = 256 * 1024
const LONGEST_TURN_MS = 50
const EXECUTABLE = 0o100

/** From a name to a hash. */
export type Hashes = Record<string, string>

export function digestOf(hashes: Hashes): string {
  return hashOf(JSON.stringify(Object.entries(hashes).sort(([a], [b]) => compareText(a, b))))
}

/** Of each file's content and executable bit. No time stamp is trusted. */
export async function fingerprint(
  root: string,
  files: string[],
  signal?: AbortSignal,
): Promise<Hashes> {
  const hashes = new Map<string, string>()
  const chunk = Buffer.allocUnsafe(CHUNK_BYTES)
  let turnStart = performance.now()
  for (const file of files) {
    const hash = createHash('sha256')
    let descriptor: number | undefined
    try {
      // Without O_NONBLOCK, opening a named pipe waits for its writer.
      descriptor = openSync(resolve(root, file), constants.O_RDONLY | constants.O_NONBLOCK)
      const { size, mode } = fstatSync(descriptor)
      hash.update(`${size}\0${mode & EXECUTABLE}\0`)
      // Reading in step is several times faster for small files, but others need a turn too.
      for (
        let left = size, length = 1;
        left > 0 && length > 0 && !signal?.aborted;
        left -= length
      ) {
        length = readSync(descriptor, chunk)
        hash.update(chunk.subarray(0, length))
        if (performance.now() - turnStart < LONGEST_TURN_MS) continue
        await nextTurn()
        turnStart = performance.now()
      }
    } catch (error) {
      hash.update(`${codeOf(error)}\0`)
    } finally {
      if (descriptor !== undefined) closeSync(descriptor)
    }
    hashes.set(file, hash.digest('base64'))
    if (signal?.aborted) throw cancelled()
  }
  return Object.fromEntries(hashes)
}
