import { createReadStream } from 'node:fs'
import { existingLog, logOfRecordedRun } from '../../../api/logs.js'
import { messageOf } from '../../../base/errors.js'
import { Failure } from '../../../define/failure.js'
import { openStore } from '../open-store.js'
import { printStream } from './audit/print-stream.js'
import { requireRun } from './audit/require-run.js'

export async function logs({ runId: typed }: { runId: string }): Promise<number> {
  const { root } = openStore()
  const path = existingLog(root, typed) ?? logOfRecordedRun(root, requireRun(root, typed))
  try {
    await printStream(createReadStream(path))
  } catch (error) {
    throw new Failure(
      'UNAVAILABLE',
      `The log cannot be printed (${messageOf(error)}). Only the user who made a run may read it.`,
    )
  }
  return 0
}
