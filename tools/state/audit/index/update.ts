// Cuts the log into stretches, and keeps a segment for each under the hash of the stretch's bytes.
// So a stored segment is never wrong; only the manifest, which says where each lies, can be stale.
import { createHash } from 'node:crypto'
import { fstatSync, readSync } from 'node:fs'
import { BLOCK_BYTES, readRange, restOf, wholeLines } from '../lines.js'
import { decodeSegment, encodeSegment, type Encoded, type Segment } from './segment.js'
import { keepOnly, readStored, store } from './store.js'

export const SEGMENT_BYTES = 4 * 1024 ** 2

/** What follows the last full stretch is cut this much finer, so that little is parsed each time. */
const SHORT_STRETCHES = 32
const MANIFEST = 'manifest'
const HALVES = ['rows', 'names'] as const
/** Besides the last, how many stretches of a log that has grown are compared with their hashes. */
const SPOT_CHECKS = 2

export interface IndexOptions {
  /** Called while the log is being indexed. The last call has both numbers equal. */
  onProgress?: (doneBytes: number, totalBytes: number) => void
  segmentBytes?: number
}

interface Stretch {
  from: number
  to: number
  hash: string
}

interface Stamp {
  /** Which file it is. */
  identity: string
  size: number
  changedAt: string
}

interface Manifest extends Stamp {
  /** The full ones. */
  stretches: Stretch[]
  /** Where the spot checks go on. */
  turn: number
}

/** A segment at its place in the log. */
export interface Part extends Segment {
  from: number
  names(): Buffer
}

/** The parts of the whole open log, in order. The last, which still grows, is not stored. */
export function currentParts(root: string, file: number, options: IndexOptions): Part[] {
  const { onProgress, segmentBytes = SEGMENT_BYTES } = options
  const stamp = stampOf(file)
  const manifest = readManifest(root)
  const stretches = manifest && stillHolds(manifest, file, stamp) ? [...manifest.stretches] : []
  const parts: Part[] = []
  for (const stretch of stretches) {
    const rows = readStored(root, fileOf(stretch, 'rows'))
    if (!rows) break
    parts.push(partOf(root, file, stretch, rows))
  }
  stretches.length = parts.length

  const resumedAt = stretches.at(-1)?.to ?? 0
  let from = resumedAt
  const cutStretches = (least: number): Stretch[] => {
    const cut: Stretch[] = []
    for (let lines; from + least < stamp.size && (lines = wholeLines(file, from, least));) {
      onProgress?.(from - resumedAt, stamp.size - resumedAt)
      const stretch = { from, to: from + lines.length, hash: hashOf(lines) }
      const rows = readStored(root, fileOf(stretch, 'rows')) ?? build(root, lines).rows
      parts.push(partOf(root, file, stretch, rows))
      cut.push(stretch)
      from = stretch.to
    }
    return cut
  }
  const added = cutStretches(segmentBytes)
  const short = cutStretches(Math.ceil(segmentBytes / SHORT_STRETCHES))
  onProgress?.(stamp.size - resumedAt, stamp.size - resumedAt)

  const isAsNoted = manifest ? isUnchanged(manifest, stamp) : parts.length === 0
  if (!isAsNoted || added.length > 0) {
    const turn = (manifest?.turn ?? 0) + SPOT_CHECKS
    writeManifest(root, { ...stamp, stretches: [...stretches, ...added], turn }, short)
  }
  const { rows, names } = encodeSegment(restOf(file, from))
  return [...parts, Object.assign(decodeSegment(rows), { from, names: () => names })]
}

function partOf(root: string, file: number, stretch: Stretch, rows: Buffer): Part {
  const { from, to } = stretch
  const names = (): Buffer =>
    readStored(root, fileOf(stretch, 'names')) ?? build(root, readRange(file, from, to)).names
  return Object.assign(decodeSegment(rows), { from, names })
}

function build(root: string, lines: Buffer): Encoded {
  const encoded = encodeSegment(lines)
  const hash = hashOf(lines)
  for (const half of HALVES) store(root, fileOf({ hash }, half), encoded[half])
  return encoded
}

function fileOf({ hash }: Pick<Stretch, 'hash'>, half: keyof Encoded): string {
  return `${hash}.${half}`
}

function readManifest(root: string): Manifest | undefined {
  const bytes = readStored(root, MANIFEST)
  return bytes && (JSON.parse(bytes.toString()) as Manifest)
}

function writeManifest(root: string, manifest: Manifest, short: Stretch[]): void {
  store(root, MANIFEST, Buffer.from(JSON.stringify(manifest)))
  const inUse = [...manifest.stretches, ...short]
  keepOnly(root, [MANIFEST, ...HALVES.flatMap((half) => inUse.map((one) => fileOf(one, half)))])
}

function stampOf(file: number): Stamp {
  const { ino, birthtimeNs, size, ctimeNs } = fstatSync(file, { bigint: true })
  return { identity: `${ino} ${birthtimeNs}`, size: Number(size), changedAt: String(ctimeNs) }
}

function isUnchanged(noted: Stamp, now: Stamp): boolean {
  return (
    noted.identity === now.identity && noted.size === now.size && noted.changedAt === now.changedAt
  )
}

/**
 * Only reading all of a log proves that it has merely grown. But an edit that changes a length
 * moves the last stretch, and the spot checks come round to one that does not.
 */
function stillHolds(manifest: Manifest, file: number, now: Stamp): boolean {
  if (isUnchanged(manifest, now)) return true
  if (manifest.identity !== now.identity || now.size <= manifest.size) return false
  const { stretches, turn } = manifest
  const last = stretches.length - 1
  const spots = Array.from({ length: SPOT_CHECKS }, (_, spot) => (turn + spot) % last)
  return stretches.every(
    (stretch, place) => (place !== last && !spots.includes(place)) || isIntact(file, stretch),
  )
}

/** Through one small buffer, since fresh memory for a whole stretch costs more than hashing it. */
function isIntact(file: number, { from, to, hash }: Stretch): boolean {
  const block = Buffer.allocUnsafe(BLOCK_BYTES)
  const digest = createHash('sha1')
  for (let at = from; at < to; at += BLOCK_BYTES) {
    digest.update(block.subarray(0, readSync(file, block, 0, Math.min(BLOCK_BYTES, to - at), at)))
  }
  return digest.digest('hex') === hash
}

function hashOf(lines: Buffer): string {
  return createHash('sha1').update(lines).digest('hex')
}
