import {
  accessSync,
  constants,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs'
import { join } from 'node:path'
import { crc32 } from 'node:zlib'

export const MOST_BYTES = 64 * 2 ** 20
const CHECKSUM_BYTES = 4

// V8 refuses bytecode that another V8 made, or the same one under other flags.
const NODE = [process.execPath, process.version, process.arch, process.env.NODE_OPTIONS].join('\0')

/** V8 compares only the length of the source, so the name has to stand for its content. */
export function entryName(file: string, source: Buffer, habit = ''): string {
  return [crc32(`${NODE}\0${file}\0${habit}`), crc32(source), source.length].join('-')
}

/** Undefined if the entry is missing or damaged. V8 would crash on damaged bytecode. */
export function readEntry(folder: string, name: string): Buffer | undefined {
  try {
    const bytes = readFileSync(`${folder}/${name}`)
    const bytecode = bytes.subarray(0, -CHECKSUM_BYTES)
    const isWhole = bytes.readUInt32LE(bytecode.length) === crc32(bytecode, crc32(name))
    return isWhole ? bytecode : undefined
  } catch {
    return undefined
  }
}

export function canWrite(folder: string): boolean {
  try {
    accessSync(folder, constants.W_OK)
    return true
  } catch {
    return false
  }
}

export function writeEntry(folder: string, name: string, bytecode: Buffer): void {
  const checksum = Buffer.alloc(CHECKSUM_BYTES)
  checksum.writeUInt32LE(crc32(bytecode, crc32(name)))
  const draft = `${name}.${process.pid}`
  try {
    writeFileSync(join(folder, draft), Buffer.concat([bytecode, checksum]), { mode: 0o600 })
    renameSync(join(folder, draft), join(folder, name))
  } catch {
    // A full disk only makes the next start slower.
    removeEntry(folder, draft)
  }
}

export function removeEntry(folder: string, name: string): void {
  try {
    rmSync(join(folder, name), { force: true })
  } catch {
    // A sandbox may read the cache, but not change it.
  }
}

/** Removes the oldest entries, until the rest fit into `MOST_BYTES`. */
export function prune(folder: string): void {
  try {
    const entries = readdirSync(folder).flatMap((name) => {
      const path = join(folder, name)
      const stats = statSync(path, { throwIfNoEntry: false })
      return stats?.isFile() ? [{ path, size: stats.size, written: stats.mtimeMs }] : []
    })
    let total = 0
    for (const { path, size } of entries.sort((a, b) => b.written - a.written)) {
      total += size
      if (total > MOST_BYTES) rmSync(path, { force: true })
    }
  } catch {
    // The next process that writes an entry prunes again.
  }
}
