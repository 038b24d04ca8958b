// What a run has left on the disk.
import { open } from 'node:fs/promises'
import { dataFileWithin, errorWithin, logWithin } from '../../api/logs.js'
import { readEnds } from './ends.js'
import type { PanelHost } from './host.js'
import type { FilePiece, FileRequest, Output } from './protocol.js'

const PIECE_BYTES = 2 * 1024 ** 2
const PATHS = { log: logWithin, data: dataFileWithin }

export function readLog({ root, scope }: PanelHost, runId: string): Promise<Output> {
  return readEnds(PATHS.log(root, runId, scope))
}

export function readError({ root, scope }: PanelHost, runId: string): string | null {
  return errorWithin(root, runId, scope) ?? null
}

/** In pieces, since Harness carries only JSON, and a log may be larger than the memory. */
export async function readPiece(
  { root, scope }: PanelHost,
  { runId, kind, offset }: FileRequest,
): Promise<FilePiece> {
  const file = await open(PATHS[kind](root, runId, scope))
  try {
    const { buffer, bytesRead } = await file.read(Buffer.alloc(PIECE_BYTES), 0, PIECE_BYTES, offset)
    const next = bytesRead === PIECE_BYTES ? offset + bytesRead : null
    return { base64: buffer.toString('base64', 0, bytesRead), next }
  } finally {
    await file.close()
  }
}
