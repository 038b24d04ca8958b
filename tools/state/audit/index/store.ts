// The index's files. One that is missing, damaged or of another version reads as undefined, and one
// that cannot be written is done without: the log can always give it again.
import { createHash, randomUUID } from 'node:crypto'
import { readdirSync, readFileSync, renameSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { writeStateFile } from '../../files.js'
import { stateFolder, statePath } from '../../folder.js'
import { AUDIT_INDEX } from '../record.js'

/** Raise it with any change to what a segment or the manifest holds. */
const VERSION = 1
const CHECKSUM_BYTES = 20

export function readStored(root: string, name: string): Buffer | undefined {
  try {
    const bytes = readFileSync(join(statePath(root), AUDIT_INDEX, name))
    const body = bytes.subarray(0, -CHECKSUM_BYTES)
    const isWhole = checksumOf(name, body).equals(bytes.subarray(-CHECKSUM_BYTES))
    return isWhole ? body : undefined
  } catch {
    return undefined
  }
}

/** There is no lock: a file appears whole, and any writer's is as good as another's. */
export function store(root: string, name: string, body: Buffer): void {
  try {
    const folder = stateFolder(root, AUDIT_INDEX)
    const draft = join(folder, `${randomUUID()}.tmp`)
    try {
      writeStateFile(draft, Buffer.concat([body, checksumOf(name, body)]))
      renameSync(draft, join(folder, name))
    } finally {
      rmSync(draft, { force: true })
    }
  } catch {
    // The state is read-only, or the disk is full.
  }
}

export function keepOnly(root: string, names: readonly string[]): void {
  const folder = join(statePath(root), AUDIT_INDEX)
  const kept = new Set(names)
  try {
    for (const name of readdirSync(folder)) {
      if (!kept.has(name)) rmSync(join(folder, name), { force: true })
    }
  } catch {
    // There is no index, or it is read-only.
  }
}

function checksumOf(name: string, body: Buffer): Buffer {
  return createHash('sha1').update(`${VERSION} ${name}\n`).update(body).digest()
}
