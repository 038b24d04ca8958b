import { createReadStream, existsSync } from 'node:fs'
import { join } from 'node:path'
import { messageOf } from '../../../base/errors.js'
import { quote } from '../../../base/text.js'
import { Failure } from '../../../define/failure.js'
import type { Run } from '../../../state/audit/runs.js'
import { KEPT } from '../../../state/prune.js'
import { RUN_ID_PATTERN } from '../../../state/run-id.js'
import { logFileOf } from '../../../state/run-log.js'
import { openStore } from '../open-store.js'
import { printStream } from './audit/print-stream.js'
import { requireRun } from './audit/require-run.js'

export async function logs({ runId: typed }: { runId: string }): Promise<number> {
  const { root } = openStore()
  const path = existingLog(root, typed) ?? logOf(root, requireRun(root, typed))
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

/** Only a well-formed id becomes a path, whether it was typed or read from a record. */
function existingLog(root: string, runId: string): string | undefined {
  const path = join(root, logFileOf(runId))
  return RUN_ID_PATTERN.test(runId) && existsSync(path) ? path : undefined
}

function logOf(root: string, { runId, status, errorCode }: Run): string {
  const path = existingLog(root, runId)
  if (path) return path
  const reason =
    status === 'refused'
      ? `it was refused (${errorCode}), so it never started`
      : `it was pruned (logs are kept for ${KEPT.days} days, ${KEPT.gigabytes} GB in all), ` +
        'or none was kept, as for an interactive action'
  throw new Failure(
    'UNAVAILABLE',
    `The run ${quote(runId)} has no log: ${reason}. ".ops/ops audit <runId>" shows its record.`,
  )
}
