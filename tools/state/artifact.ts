// The record that a job on GitHub uploads: how `ops ci` writes it, and how it is read back.
import { closeSync, fstatSync, openSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { isFile } from '../base/files.js'
import { isRecord, recordOf, type Json } from '../base/json.js'
import type { Result } from '../define/result.js'
import { readRange } from './audit/lines.js'
import { parseRecord, recordsOfTrace } from './audit/read.js'
import type { AuditRecord } from './audit/record.js'
import { writeStateFile } from './files.js'
import { STATE_FOLDER, stateFolder } from './folder.js'
import { RUN_ID_PATTERN } from './run-id.js'

const FOLDER = 'artifact'
const MOST_LOG_BYTES = 10 * 1024 * 1024
const NAME = /^ops-record-(.+)-(\d{8}-\d{6}-[\da-f]{8})$/

/** Relative to the root. */
export const ARTIFACT_FOLDER = `${STATE_FOLDER}/${FOLDER}`

export const ARTIFACT_FILES = ['job.json', 'result.json', 'log.txt', 'audit.jsonl'] as const

type Files = Record<(typeof ARTIFACT_FILES)[number], string>

/** All of it is redacted. */
export interface JobRecord {
  /** The job's values of `github.matrix`. */
  matrix: Json
  result: Result
  log: string
  /** Of the run and all that it started, oldest first. */
  records: AuditRecord[]
}

/** No two are alike, also among the jobs of a matrix and the attempts of a job. */
export function artifactName(actionId: string, runId: string): string {
  return `ops-record-${actionId}-${runId}`
}

/** The id of the run, or undefined for an artifact that is not ours. */
export function runIdOfArtifact(name: string): string | undefined {
  return NAME.exec(name)?.[2]
}

export function writeArtifact(root: string, result: Result, matrix: Json): void {
  // Whatever else is in the folder would be uploaded too.
  rmSync(join(root, ARTIFACT_FOLDER), { recursive: true, force: true })
  const folder = stateFolder(root, FOLDER)
  const lines = recordsOfTrace(root, result.runId).map((record) => `${JSON.stringify(record)}\n`)
  const files: Files = {
    'job.json': `${JSON.stringify({ v: 1, matrix })}\n`,
    'result.json': `${JSON.stringify(result)}\n`,
    'audit.jsonl': lines.join(''),
    'log.txt': endOfLog(root, result),
  }
  for (const [name, text] of Object.entries(files)) writeStateFile(join(folder, name), text)
}

/** Throws if the files are damaged, or from a newer ops. */
export function readArtifact(files: Partial<Files>): JobRecord {
  const { v, matrix = null } = recordOf(JSON.parse(files['job.json'] ?? '{}'))
  const result: unknown = JSON.parse(files['result.json'] ?? '{}')
  if (v !== 1 || !isRecord(result) || typeof result.logs !== 'string') {
    throw new Error('it is damaged, or from a newer ops')
  }
  const records = (files['audit.jsonl'] ?? '')
    .split('\n')
    .flatMap((line) => parseRecord(line) ?? [])
    .filter(({ runId }) => RUN_ID_PATTERN.test(runId))
  return {
    matrix: matrix as Json,
    result: result as unknown as Result,
    log: files['log.txt'] ?? '',
    records,
  }
}

function endOfLog(root: string, { logFile, logs }: Result): string {
  if (!logFile || !isFile(join(root, logFile))) return logs
  const file = openSync(join(root, logFile), 'r')
  try {
    const { size } = fstatSync(file)
    const start = Math.max(0, size - MOST_LOG_BYTES)
    const notice = start > 0 ? `[The first ${start} bytes are left out.]\n` : ''
    return notice + readRange(file, start, size).toString()
  } finally {
    closeSync(file)
  }
}
