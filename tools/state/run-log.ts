import { closeSync, existsSync, openSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Result } from '../define/result.js'
import { STATE_FILE_MODE, STATE_FOLDER, stateFolder } from './folder.js'
import { RUN_ID_PATTERN } from './run-id.js'

const HEAD_BYTES = 6 * 1024
const TAIL_BYTES = 14 * 1024
const FOLDER = 'logs'

export type LogSummary = Pick<Result, 'logs' | 'truncated' | 'logFile'>

export function logFileOf(runId: string): string {
  return `${STATE_FOLDER}/${FOLDER}/${runId}.log`
}

/** The absolute path of a run's log, if it has one. Only a well-formed id becomes a path. */
export function existingLog(root: string, runId: string): string | undefined {
  const path = join(root, logFileOf(runId))
  return RUN_ID_PATTERN.test(runId) && existsSync(path) ? path : undefined
}

/** Writes a run's output to its log file, and keeps the start and the end for the Result. */
export class RunLog {
  private file: number | undefined
  private head = Buffer.alloc(0)
  private tail = Buffer.alloc(0)
  private size = 0

  constructor(
    root: string,
    private readonly runId: string,
  ) {
    try {
      this.file = openSync(join(stateFolder(root, FOLDER), `${runId}.log`), 'wx', STATE_FILE_MODE)
    } catch {
      // The Result then says that there is no log file.
    }
  }

  write(chunk: Buffer): void {
    this.size += chunk.length
    const room = HEAD_BYTES - this.head.length
    if (room > 0) this.head = Buffer.concat([this.head, chunk.subarray(0, room)])
    const rest = chunk.subarray(Math.max(room, chunk.length - TAIL_BYTES))
    this.tail = Buffer.concat([this.tail, rest]).subarray(-TAIL_BYTES)
    try {
      if (this.file !== undefined) writeFileSync(this.file, chunk)
    } catch {
      this.closeFile() // A full disk must not stop an operation halfway.
    }
  }

  close(): LogSummary {
    const summary = this.summary()
    this.closeFile()
    return summary
  }

  summary(): LogSummary {
    const logFile = this.file === undefined ? null : logFileOf(this.runId)
    const omitted = this.size - this.head.length - this.tail.length
    if (omitted === 0) {
      return { logs: Buffer.concat([this.head, this.tail]).toString(), truncated: false, logFile }
    }
    // Either cut may fall inside a character.
    const start = this.head.toString().replace(/\uFFFD$/, '')
    const end = this.tail.toString().replace(/^\uFFFD{1,3}/, '')
    return {
      logs: `${start}\n[... ${omitted} bytes left out ...]\n${end}`,
      truncated: true,
      logFile,
    }
  }

  private closeFile(): void {
    if (this.file !== undefined) closeSync(this.file)
    this.file = undefined
  }
}
