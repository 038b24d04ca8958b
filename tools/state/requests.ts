// Agents' calls that wait for a person, a file each. An agent can write here, so no file is a grant.
import { readdirSync, readFileSync, renameSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { messageOf } from '../base/errors.js'
import { statOf } from '../base/files.js'
import { hashOf } from '../base/hash.js'
import { isRecord, recordOf } from '../base/json.js'
import { Failure } from '../define/failure.js'
import type { InputValues } from '../define/inputs.js'
import type { Result } from '../define/result.js'
import { writeStateFile } from './files.js'
import { STATE_FOLDER, stateFolder, statePath } from './folder.js'
import { RUN_ID_PATTERN } from './run-id.js'

const REQUESTS = 'requests'

/** The request's id, then the hash of its call. */
const FILE_NAME = /^(\d{8}-\d{6}-[0-9a-f]{8})\.([0-9a-f]{32})\.json$/

// prettier-ignore
const SEALED = [
  'id', 'actionId', 'inputs', 'errorCode', 'traceId', 'sessionId', 'agentClient', 'createdAt', 'codeHash',
] as const

export interface RequestFields {
  /** The runId of the call that was refused. */
  id: string
  actionId: string
  /** Their true values. They are dropped once the request is answered. */
  inputs: InputValues
  /** Of the refusal, which each repeat gets too. */
  errorCode: 'CONFIRMATION_REQUIRED' | 'MISSING_SECRET'
  traceId: string
  sessionId: string | null
  agentClient: string | null
  /** ISO 8601, in UTC. */
  createdAt: string
  /** Of all the code that the call reached. */
  codeHash: string
  /** A server would not load changed code. One that trusts it may need no one. */
  isUnpinned?: true
}

export type RequestAnswer = { at: string } & (
  | { status: 'running'; lifeline: string }
  /** `codeHash` is of the code as the run left it. */
  | { status: 'ran'; result: Result; codeHash: string }
  | { status: 'denied'; reason: string | null }
  /** The agent has its Result, or was approved in another way. */
  | { status: 'closed' }
)

export interface StoredRequest extends RequestFields {
  v: 1
  /** Shows an edit by hand. Whoever forges it gains nothing, since a person sees all that runs. */
  seal: string
  answer?: RequestAnswer
}

export interface RequestFile {
  id: string
  callHash: string
  path: string
}

export function callHashOf(actionId: string, inputs: InputValues): string {
  return hashOf(JSON.stringify([actionId, inputs], Object.keys(inputs).sort())).slice(0, 32)
}

/** Oldest first. */
export function requestFiles(root: string): RequestFile[] {
  const folder = join(statePath(root), REQUESTS)
  const names = statOf(folder)?.isDirectory() ? readdirSync(folder).sort() : []
  return names.flatMap((name) => {
    const [, id, callHash] = FILE_NAME.exec(name) ?? []
    return id && callHash ? { id, callHash, path: join(folder, name) } : []
  })
}

/** Undefined if the file is gone, damaged or edited. */
export function readRequest({ id, callHash, path }: RequestFile): StoredRequest | undefined {
  try {
    if (!statOf(path)?.isFile()) return undefined
    const request = JSON.parse(readFileSync(path, 'utf8')) as StoredRequest
    if (request.v !== 1 || request.id !== id) return undefined
    if (request.answer !== undefined) return isAnswer(request.answer) ? request : undefined
    const isWhole =
      request.seal === sealOf(request) && callHashOf(request.actionId, request.inputs) === callHash
    return isWhole ? request : undefined
  } catch {
    return undefined
  }
}

export function addRequest(root: string, fields: RequestFields): StoredRequest {
  const request: StoredRequest = { v: 1, ...fields, seal: sealOf(fields) }
  write(root, `${fields.id}.${callHashOf(fields.actionId, fields.inputs)}.json`, request)
  return request
}

export function answerRequest(
  root: string,
  { id, callHash }: RequestFile,
  request: StoredRequest,
  answer: RequestAnswer,
): void {
  write(root, `${id}.${callHash}.json`, { ...request, inputs: {}, answer })
}

export function removeRequest({ path }: RequestFile): void {
  rmSync(path, { force: true, recursive: true })
}

/** A reader takes no lock, so it must never meet half a file. */
function write(root: string, name: string, request: StoredRequest): void {
  try {
    const path = join(stateFolder(root, REQUESTS), name)
    writeStateFile(`${path}.new`, `${JSON.stringify(request, null, 1)}\n`)
    renameSync(`${path}.new`, path)
  } catch (error) {
    const message = `Cannot write the request in ${STATE_FOLDER}/${REQUESTS}/: ${messageOf(error)}.`
    throw new Failure('UNAVAILABLE', message)
  }
}

function sealOf(fields: RequestFields): string {
  const values: unknown[] = SEALED.map((name) => fields[name])
  return hashOf(JSON.stringify(values.concat(fields.isUnpinned ?? [])))
}

function isAnswer(answer: unknown): boolean {
  if (!isRecord(answer) || typeof answer.at !== 'string') return false
  // The agent may read the log that this id names.
  if (answer.status === 'ran') return RUN_ID_PATTERN.test(String(recordOf(answer.result).runId))
  if (answer.status === 'running') return typeof answer.lifeline === 'string'
  return answer.status === 'denied' || answer.status === 'closed'
}
