import { closeSync, fstatSync, writeSync } from 'node:fs'
import { userInfo } from 'node:os'
import { codeOf, messageOf } from '../../base/errors.js'
import { forNow } from '../../base/for-now.js'
import { lazily } from '../../base/lazily.js'
import { Failure } from '../../define/failure.js'
import { agentSandboxAdvice } from '../../process/agent-shell.js'
import { headCommit } from '../../process/head-commit.js'
import { openStateFile } from '../files.js'
import { STATE_FOLDER, stateFolder } from '../folder.js'
import { readRange } from './lines.js'
import { AUDIT_FILE, NEWLINE, type AuditFields, type AuditRecord } from './record.js'
import { noteEnd, noteStart } from './unended.js'

const SETTLE_MS = 10
const commitNow = forNow(headCommit)

class ShortWrite extends Error {}

/** Adds one record to the audit log, or throws `UNAVAILABLE`. */
export function appendRecord(root: string, fields: AuditFields): AuditRecord {
  const record = toRecord(root, fields)
  const line = Buffer.from(`${JSON.stringify(record)}\n`)
  if (fields.event === 'start') noteStart(root, fields.runId)
  try {
    stateFolder(root)
    const file = openStateFile(`${root}/${AUDIT_FILE}`, 'a+')
    try {
      // There is no lock, which a killed writer would leave behind: the system keeps appends whole.
      while (!appendLine(file, line));
    } finally {
      closeSync(file)
    }
  } catch (error) {
    noteEnd(root, fields.runId)
    throw unwritable(error)
  }
  if (fields.event === 'end') noteEnd(root, fields.runId)
  return record
}

function toRecord(root: string, fields: AuditFields): AuditRecord {
  return {
    v: 1,
    time: new Date().toISOString(),
    event: fields.event,
    runId: fields.runId,
    traceId: fields.traceId,
    parentRunId: fields.parentRunId,
    step: fields.step,
    sessionId: fields.sessionId,
    actionId: fields.actionId,
    caller: fields.caller,
    user: userName(),
    inputs: fields.inputs,
    commit: commitNow(root),
    sourceHash: fields.sourceHash,
    approvedBy: fields.approvedBy,
    confined: fields.confined,
    ok: fields.ok,
    errorCode: fields.errorCode,
    durationMs: fields.durationMs,
    pid: process.pid,
    actor: fields.caller === 'ci' ? actorOnGitHub() : undefined,
    agentClient: fields.agentClient,
    environment: fields.environment,
    answers: fields.answers?.length ? fields.answers : undefined,
    stoppedBy: fields.stoppedBy,
    stopOf: fields.stopOf,
    restartOf: fields.restartOf,
    requestId: fields.requestId,
    shownHash: fields.shownHash,
    deniedBy: fields.deniedBy,
    reason: fields.reason,
    remote: fields.remote,
  }
}

/** False if another writer tore a line between our look and our write, and ours was joined to it. */
function appendLine(file: number, line: Buffer): boolean {
  const { size, isTorn } = settledEnd(file)
  const bytes = isTorn ? Buffer.concat([Buffer.of(NEWLINE), line]) : line
  if (writeSync(file, bytes) < bytes.length) throw new ShortWrite('only part of a record fitted')

  const sizeAfter = fstatSync(file).size
  if (isTorn || sizeAfter <= size + line.length) return true
  const added = readRange(file, size, sizeAfter)
  const position = added.indexOf(line)
  return position <= 0 || added[position - 1] === NEWLINE
}

/** A line that is still being written looks torn too, but then the file grows. */
function settledEnd(file: number): { size: number; isTorn: boolean } {
  for (let sizeBefore = 0; ;) {
    const stats = fstatSync(file)
    if (!stats.isFile()) throw new Error('it is not a regular file')
    const { size } = stats
    const isTorn = size > 0 && readRange(file, size - 1, size)[0] !== NEWLINE
    if (!isTorn || size === sizeBefore) return { size, isTorn }
    sizeBefore = size
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, SETTLE_MS)
  }
}

/** The two differ when someone runs a job again. */
function actorOnGitHub(): string | undefined {
  return process.env.GITHUB_TRIGGERING_ACTOR || process.env.GITHUB_ACTOR || undefined
}

const userName = lazily((): string => {
  try {
    return userInfo().username
  } catch {
    return `uid ${process.getuid?.()}` // Containers often run as a user with no passwd entry.
  }
})

function unwritable(error: unknown): Failure {
  const isFull =
    error instanceof ShortWrite || ['ENOSPC', 'EDQUOT', 'EFBIG'].includes(codeOf(error) ?? '')
  const fix = isFull
    ? `Free some disk space, for example by emptying ${STATE_FOLDER}/logs/.`
    : `Make ${STATE_FOLDER}/ a folder, and the log a file, that this user can read and write. If another user owns it: sudo chown -R "$USER" ${STATE_FOLDER}`
  return new Failure(
    'UNAVAILABLE',
    `The audit log ${AUDIT_FILE} cannot be written (${messageOf(error)}), and every run needs a record. ${agentSandboxAdvice(error) ?? fix}`,
  )
}
