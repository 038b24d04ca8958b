import { closeSync, existsSync, ftruncateSync, writeSync } from 'node:fs'
import { join } from 'node:path'
import { unfinishedEscapeAt } from '../base/terminal-text/escapes.js'
import type { Result } from '../define/result.js'
import { cutLog } from './cut-log.js'
import { openStateFile, writeStateFile } from './files.js'
import { STATE_FOLDER, stateFolder } from './folder.js'
import { RUN_ID_PATTERN } from './run-id.js'

const HEAD_BYTES = 6 * 1024
const TAIL_BYTES = 14 * 1024
/** How much of its end a log can take back. */
const RECENT_BYTES = 32 * 1024
const NEWLINE = 10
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

/** Whether the colours in the log at `path` are there only because its run had a terminal. */
export function hasTerminalColours(path: string): boolean {
  return existsSync(colourMarkOf(path))
}

function colourMarkOf(path: string): string {
  return `${path}.colours`
}

/** Writes a run's output to its log file, and keeps the start and the end for the Result. */
export class RunLog {
  private file: number | undefined
  private path = ''
  private head: Buffer = Buffer.alloc(0)
  private recent: Buffer = Buffer.alloc(0)
  /** Holds `recent`, which slides along it, so that a small write copies little. */
  private space: Buffer | undefined
  private size = 0
  /** How much of `size` the file no longer holds. */
  private cutBytes = 0
  /** A draft, or a line that was taken back, makes the file longer than what was written. */
  private fileSize = 0
  private draft: Buffer = Buffer.alloc(0)

  constructor(
    root: string,
    private readonly runId: string,
    /** Past this, the file loses its older half. */
    private readonly mostBytes = Infinity,
  ) {
    try {
      this.path = `${stateFolder(root, FOLDER)}/${runId}.log`
      this.file = openStateFile(this.path, 'wx+')
    } catch {
      // The Result then says that there is no log file.
    }
  }

  write(chunk: Buffer): void {
    this.putAtEnd(chunk)
    this.draft = this.draft.subarray(0, 0)
    this.size += chunk.length
    const room = HEAD_BYTES - this.head.length
    if (room > 0) this.head = Buffer.concat([this.head, chunk.subarray(0, room)])
    this.remember(chunk.subarray(-RECENT_BYTES))
    if (this.fileSize > this.mostBytes) this.cut()
  }

  /** Shows the lines that are still being drawn. The next write or draft takes their place. */
  showDraft(draft: Buffer): void {
    this.putAtEnd(draft)
    this.draft = draft
  }

  /** Removes the last line, for a program that draws it again. Empty if it is out of reach. */
  takeBack(which: 'finished' | 'unfinished'): Buffer {
    const { recent } = this
    const isFinished = recent.at(-1) === NEWLINE
    const start = recent.subarray(0, -1).lastIndexOf(NEWLINE) + 1
    const isWhole = start > 0 || recent.length === this.size
    if (!isWhole || isFinished !== (which === 'finished')) return Buffer.alloc(0)
    this.size -= recent.length - start
    this.head = this.head.subarray(0, this.size)
    this.recent = recent.subarray(0, start)
    return Buffer.from(recent.subarray(start))
  }

  markTerminalColours(): void {
    this.withFile(() => writeStateFile(colourMarkOf(this.path), ''))
  }

  close(): LogSummary {
    const summary = this.summary()
    this.closeFile()
    return summary
  }

  summary(): LogSummary {
    const logFile = this.file === undefined ? null : logFileOf(this.runId)
    const afterHead = this.size - this.head.length
    const kept = this.recent.subarray(Math.max(0, this.recent.length - afterHead))
    const tail = Buffer.concat([kept, this.draft]).subarray(-TAIL_BYTES)
    const omitted = afterHead + this.draft.length - tail.length
    if (omitted === 0) {
      return { logs: Buffer.concat([this.head, tail]).toString(), truncated: false, logFile }
    }
    // Either cut may fall inside a character or a colour code.
    const head = this.head.toString().replace(/\uFFFD$/, '')
    const start = head.slice(0, unfinishedEscapeAt(head))
    const before = this.recent.toString(
      'latin1',
      0,
      this.recent.length + this.draft.length - tail.length,
    )
    const code = before.slice(unfinishedEscapeAt(before))
    const end = code + tail.toString().replace(/^\uFFFD{1,3}/, '')
    return {
      logs: `${start}\n[... ${omitted} bytes left out ...]\n${end}`,
      truncated: true,
      logFile,
    }
  }

  private remember(bytes: Buffer): void {
    const space = (this.space ??= Buffer.allocUnsafeSlow(4 * RECENT_BYTES))
    const older = this.recent.subarray(
      Math.max(0, this.recent.length + bytes.length - RECENT_BYTES),
    )
    let start = older.byteOffset
    if (start + older.length + bytes.length > space.length) {
      older.copy(space)
      start = 0
    }
    const end = start + older.length + bytes.copy(space, start + older.length)
    this.recent = space.subarray(start, end)
  }

  private putAtEnd(bytes: Buffer): void {
    const start = this.size - this.cutBytes
    const end = start + bytes.length
    this.withFile((file) => {
      for (let done = 0; done < bytes.length;) {
        done += writeSync(file, bytes, done, bytes.length - done, start + done)
      }
      if (end < this.fileSize) ftruncateSync(file, end)
    })
    this.fileSize = end
  }

  private cut(): void {
    this.withFile((file) => {
      this.fileSize = cutLog(file, this.fileSize, this.mostBytes / 2)
      this.cutBytes = this.size - this.fileSize
    })
  }

  private withFile(work: (file: number) => void): void {
    try {
      if (this.file !== undefined) work(this.file)
    } catch {
      this.closeFile() // A full disk must not stop an operation halfway.
    }
  }

  private closeFile(): void {
    if (this.file !== undefined) closeSync(this.file)
    this.file = undefined
  }
}
