// What has become of a stored request, as of now.
import { statOf } from '../../base/files.js'
import { LIMITS } from '../../define/limits.js'
import { lifeOfHolder } from '../../state/holders.js'
import { takeLock } from '../../state/lock.js'
import {
  readRequest,
  removeRequest,
  requestFiles,
  type RequestAnswer,
  type RequestFile,
  type StoredRequest,
} from '../../state/requests.js'

export type VoidCause = 'edited' | 'expired' | 'changed' | 'used'

export interface LiveRequest {
  /** `lost`: it was approved, and the process that ran it died. */
  status: 'waiting' | 'running' | 'lost' | 'ran' | 'denied'
  file: RequestFile
  request: StoredRequest
}

export type Standing = LiveRequest | { status: 'void'; cause: VoidCause; file: RequestFile }

/** `codeHashes` is by action id, and spares several requests of one action the same reading. */
export async function standingOf(
  root: string,
  file: RequestFile,
  codeHashes = new Map<string, string>(),
): Promise<Standing> {
  const request = readRequest(file)
  const voided = (cause: VoidCause): Standing => ({ status: 'void', cause, file })
  if (!request) return voided('edited')
  const { answer } = request
  if (answer?.status === 'closed') return voided('used')
  if (isRunning(root, answer)) return { status: 'running', file, request }
  if (isOld(Date.parse(answer?.at ?? request.createdAt))) return voided('expired')
  if (answer?.status === 'running') return { status: 'lost', file, request }
  const { codeHash } = answer?.status === 'ran' ? answer : request
  const { actionId } = request
  if (!codeHashes.has(actionId)) codeHashes.set(actionId, await codeHashOf(root, actionId))
  if (codeHash !== codeHashes.get(actionId)) return voided('changed')
  return { status: answer?.status ?? 'waiting', file, request }
}

/** Oldest first. */
export async function liveRequests(
  root: string,
  files = requestFiles(root),
): Promise<LiveRequest[]> {
  const live = []
  const codeHashes = new Map<string, string>()
  for (const file of files) {
    const standing = await standingOf(root, file, codeHashes)
    if (standing.status !== 'void') live.push(standing)
  }
  return live
}

export async function codeHashOf(root: string, actionId: string): Promise<string> {
  const { readReachedCode } = await import('../../policy/reached-code.js')
  return readReachedCode(root, actionId).hash
}

/** Whoever changes a request holds this lock from reading it to writing it. */
export async function withRequestsLocked<Value>(
  root: string,
  signal: AbortSignal | undefined,
  work: () => Promise<Value>,
): Promise<Value> {
  // No id of an action has an underscore, so no `exclusive` action shares the name.
  const release = await takeLock(root, 'ops_requests', { signal })
  try {
    removeOld(root)
    return await work()
  } finally {
    release()
  }
}

function removeOld(root: string): void {
  for (const file of requestFiles(root)) {
    const writtenAt = statOf(file.path)?.mtimeMs ?? 0
    if (isOld(writtenAt) && !isRunning(root, readRequest(file)?.answer)) removeRequest(file)
  }
}

function isRunning(root: string, answer: RequestAnswer | undefined): boolean {
  return answer?.status === 'running' && lifeOfHolder(root, answer) !== 'dead'
}

/** So is a time far in the future, from a wrong clock, and one that is no time. */
function isOld(time: number): boolean {
  return !(Math.abs(Date.now() - time) < LIMITS.requestMs)
}
