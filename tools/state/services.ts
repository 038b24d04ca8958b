// The services that run in this repository: one file each, written by the process that holds it.
import {
  existsSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  watch,
  type FSWatcher,
} from 'node:fs'
import { join } from 'node:path'
import { messageOf } from '../base/errors.js'
import { textIfThere } from '../base/files.js'
import { CALLERS, type Caller } from '../define/caller.js'
import { Failure } from '../define/failure.js'
import type { InputValues } from '../define/inputs.js'
import type { Life } from '../process/alive.js'
import { writeStateFile } from './files.js'
import { STATE_FOLDER, stateFolder } from './folder.js'
import { lifeOfHolder } from './holders.js'
import { RUN_ID_PATTERN } from './run-id.js'

const FOLDER = 'services'
export const POLL_MS = 100
/** For a folder that sends no events, such as one that a virtual machine shares. */
const SLOW_POLL_MS = 1000

export interface ServiceRecord {
  id: string
  runId: string
  status: 'starting' | 'ready' | 'stopping'
  startedAt: string
  caller: Caller
  sessionId: string | null
  /** The action whose call started it, if that was not its own. */
  partOf: string | null
  /** Those that the action which was called allows. Records of the first release have none. */
  callers?: readonly Caller[]
  logFile: string
  environment?: string
  /** Tells runs with different inputs or environments apart. */
  key: string
  /** Of the ops process that holds it. */
  pid: number
  birth: string
  /** Records of the first release have none. */
  lifeline?: string
  /** Records of the first release have none, and their holders cannot restart. */
  start?: ServiceStart
  /** How many requests to restart its holder has taken. */
  restarts?: number
}

/** What a restart must know of how a service was started. */
export interface ServiceStart {
  /** Redacted. */
  inputs: InputValues
  /** Whether the true inputs differ from those. */
  isMasked: boolean
  wasApproved: boolean
  isWorkflow: boolean
  /** It is the action that was called, and a supervisor holds it. */
  isDetached: boolean
  traceId: string
  codeHash: string
}

/** Oldest first. The records of processes that have died are removed on the way. */
export function listServices(root: string): ServiceRecord[] {
  const folder = join(root, STATE_FOLDER, FOLDER)
  return (existsSync(folder) ? readdirSync(folder) : [])
    .filter((name) => name.endsWith('.json'))
    .flatMap((name) => readService(root, name.slice(0, -'.json'.length)) ?? [])
    .sort((a, b) => Date.parse(a.startedAt) - Date.parse(b.startedAt))
}

/** Undefined unless it still runs. */
export function readService(root: string, runId: string): ServiceRecord | undefined {
  if (!RUN_ID_PATTERN.test(runId)) return undefined
  try {
    const record = JSON.parse(readFileSync(fileOf(root, runId, 'json'), 'utf8')) as ServiceRecord
    if (lifeOfService(root, record) === 'dead') return void removeService(root, runId)
    return { ...record, runId, status: isStopWanted(root, runId) ? 'stopping' : record.status }
  } catch {
    return undefined
  }
}

export function lifeOfService(root: string, record: ServiceRecord): Life {
  return lifeOfHolder(root, { ...record, writtenAt: Date.parse(record.startedAt) })
}

export function writeService(root: string, record: ServiceRecord): void {
  write(root, record.runId, 'new', JSON.stringify(record), 'json')
}

/** Asks through a file. A signal could hit another process that has since got the holder's id. */
export function askToStop(root: string, runId: string, caller: Caller): void {
  write(root, runId, 'asking', caller, 'stop')
}

export function whoAskedToStop(root: string, runId: string): Caller | undefined {
  return callerIn(fileOf(root, runId, 'stop'))
}

/** The request carries no code and no inputs: the holder runs again what it was approved to run. */
export function askToRestart(root: string, runId: string, caller: Caller): void {
  write(root, runId, `asking-${process.pid}`, caller, 'restart')
}

export function whoAskedToRestart(root: string, runId: string): Caller | undefined {
  return callerIn(fileOf(root, runId, 'restart'))
}

export function withdrawRestart(root: string, runId: string): void {
  rmSync(fileOf(root, runId, 'restart'), { force: true })
}

function callerIn(request: string): Caller | undefined {
  const text = existsSync(request) ? textIfThere(request) : undefined
  return CALLERS.find((caller) => caller === text)
}

/** True also if the record is gone, since no one could find or stop that service any more. */
export function isStopWanted(root: string, runId: string): boolean {
  return existsSync(fileOf(root, runId, 'stop')) || !existsSync(fileOf(root, runId, 'json'))
}

/** Calls `look` when this service's record or requests may have changed. It returns what ends that. */
export function watchService(root: string, runId: string, look: () => void): () => void {
  const timers = [setTimeout(look), setInterval(look, SLOW_POLL_MS)]
  let watcher: FSWatcher | undefined
  try {
    watcher = watch(
      join(root, STATE_FOLDER, FOLDER),
      (_, name) => name?.startsWith(runId) && look(),
    )
    watcher.on('error', () => {})
  } catch {
    // A service must run even where the system has no watches left.
  }
  return () => {
    timers.forEach(clearTimeout)
    watcher?.close()
  }
}

export function removeService(root: string, runId: string): void {
  try {
    for (const kind of ['json', 'stop', 'restart']) {
      rmSync(fileOf(root, runId, kind), { force: true })
    }
  } catch {
    // The record is void anyway once its process has ended.
  }
}

function write(root: string, runId: string, kind: string, text: string, renameTo?: string): void {
  try {
    stateFolder(root, FOLDER)
    writeStateFile(fileOf(root, runId, kind), text)
    if (renameTo) renameSync(fileOf(root, runId, kind), fileOf(root, runId, renameTo))
  } catch (error) {
    const reason = `Cannot write to ${STATE_FOLDER}/${FOLDER}/: ${messageOf(error)}.`
    throw new Failure('UNAVAILABLE', `${reason} Make it a folder that this user can write.`)
  }
}

function fileOf(root: string, runId: string, kind: string): string {
  return join(root, STATE_FOLDER, FOLDER, `${runId}.${kind}`)
}
