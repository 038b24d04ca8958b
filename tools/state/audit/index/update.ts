// Cuts the log into stretches, and keeps a segment for each under the hash of the stretch's bytes.
// So a stored segment is never wrong; only the manifest, which says where each lies, can be stale.
import { createHash } from 'node:crypto'
import { fstatSync } from 'node:fs'
import { readRange, restOf, wholeLines } from '../lines.js'
import { buildSegment, type Segment } from './segment.js'
import { keepOnly, readStored, store } from './store.js'

export const SEGMENT_BYTES = 4 * 1024 ** 2

const MANIFEST = 'manifest'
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
  changedAt: bigint
}

interface Manifest extends Stamp {
  stretches: Stretch[]
  /** Where the spot checks go on. */
  turn: number
}

/** Segments for the whole of the open log, in order. The last, which still grows, is not stored. */
export function currentSegments(root: string, file: number, options: IndexOptions): Segment[] {
  const stamp = stampOf(file)
  const manifest = readStored<Manifest>(root, MANIFEST)
  const trusted = manifest && stillHolds(manifest, file, stamp) ? manifest.stretches : []
  const stretches: Stretch[] = []
  const segments: Segment[] = []
  for (const stretch of trusted) {
    const segment = readStored<Segment>(root, stretch.hash)
    if (!segment) break
    stretches.push(stretch)
    segments.push(segment)
  }

  const { onProgress, segmentBytes = SEGMENT_BYTES } = options
  const resumedAt = stretches.at(-1)?.to ?? 0
  let from = resumedAt
  while (from + segmentBytes < stamp.size) {
    onProgress?.(from - resumedAt, stamp.size - resumedAt)
    const lines = wholeLines(file, from, segmentBytes)
    if (!lines) break
    const hash = hashOf(lines)
    segments.push(readStored<Segment>(root, hash) ?? buildAndStore(root, hash, lines))
    stretches.push({ from, to: from + lines.length, hash })
    from += lines.length
  }
  onProgress?.(stamp.size - resumedAt, stamp.size - resumedAt)

  const isAsNoted = manifest ? isUnchanged(manifest, stamp) : stretches.length === 0
  if (!isAsNoted || from > resumedAt) {
    const turn = (manifest?.turn ?? 0) + SPOT_CHECKS
    store(root, MANIFEST, { ...stamp, stretches, turn } satisfies Manifest)
    keepOnly(root, [MANIFEST, ...stretches.map(({ hash }) => hash)])
  }
  return [...segments, buildSegment(restOf(file, from))]
}

function stampOf(file: number): Stamp {
  const { ino, birthtimeNs, size, ctimeNs } = fstatSync(file, { bigint: true })
  return { identity: `${ino} ${birthtimeNs}`, size: Number(size), changedAt: ctimeNs }
}

function isUnchanged(noted: Stamp, now: Stamp): boolean {
  return noted.identity === now.identity && noted.size === now.size && noted.changedAt === now.changedAt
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
    ({ from, to, hash }, place) =>
      (place !== last && !spots.includes(place)) || hashOf(readRange(file, from, to)) === hash,
  )
}

function buildAndStore(root: string, hash: string, lines: Buffer): Segment {
  const segment = buildSegment(lines)
  store(root, hash, segment)
  return segment
}

function hashOf(lines: Buffer): string {
  return createHash('sha1').update(lines).digest('hex')
}
