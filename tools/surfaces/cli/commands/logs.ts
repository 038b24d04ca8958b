import { createReadStream } from 'node:fs'
import { basename } from 'node:path'
import { withAuditLog, type RecordedRun } from '../../../api/history.js'
import {
  existingLog,
  findRunOrAction,
  followRun,
  hasTerminalColours,
  logOfRecordedRun,
} from '../../../api/logs.js'
import { messageOf } from '../../../base/errors.js'
import { unfinishedEscapeAt, withoutEscapes } from '../../../base/terminal-text/escapes.js'
import { Failure } from '../../../define/failure.js'
import { openStore } from '../open-store.js'
import { printStream } from './audit/print-stream.js'
import { requireRun } from './audit/require-run.js'
import { showIndexing } from './audit/show-indexing.js'

export async function logs({
  runId: typed,
  follow,
}: {
  runId: string
  follow?: boolean
}): Promise<number> {
  const { root } = openStore()
  const recordedRun = (): RecordedRun =>
    withAuditLog(root, (log) => findRunOrAction(log, typed) ?? requireRun(log, typed), {
      onProgress: showIndexing,
    })
  const path = existingLog(root, typed) ?? logOfRecordedRun(root, recordedRun())
  try {
    const log = follow ? followRun(root, basename(path, '.log'), path) : createReadStream(path)
    // The commands would not have written colours into a pipe either.
    const showsColours = process.stdout.isTTY ? !process.env.NO_COLOR : process.env.FORCE_COLOR
    await printStream(showsColours || !hasTerminalColours(path) ? log : withoutColours(log))
  } catch (error) {
    throw new Failure(
      'UNAVAILABLE',
      `The log cannot be printed (${messageOf(error)}). Only the user who made a run may read it.`,
    )
  }
  return 0
}

async function* withoutColours(log: AsyncIterable<Buffer>): AsyncIterable<Buffer> {
  let waiting = ''
  for await (const chunk of log) {
    const text = waiting + chunk.toString('latin1')
    const end = unfinishedEscapeAt(text)
    waiting = text.slice(end)
    yield Buffer.from(withoutEscapes(text.slice(0, end)), 'latin1')
  }
}
