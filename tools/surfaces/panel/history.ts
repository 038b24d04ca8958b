import { join } from 'node:path'
import { codeOf } from '../../base/errors.js'
import { Failure } from '../../define/failure.js'
import { withDescendants } from '../../state/audit/pair.js'
import { recentRuns, type Run, type RunFilter } from '../../state/audit/runs.js'
import { KEPT } from '../../state/prune.js'
import { logFileOf } from '../../state/run-log.js'
import { readEnds } from './ends.js'
import type { HistoryEntry, RunView } from './protocol.js'

const MOST_CHILDREN = 200

/** The part of the audit log that a panel may read. Without one, it reads all. */
export type HistoryScope = Pick<RunFilter, 'sessionId' | 'since'>

export function readHistory(root: string, filter: RunFilter): HistoryEntry[] {
  return recentRuns(root, filter).map(toEntry)
}

export async function readLog(
  root: string,
  runId: string,
  scope?: HistoryScope,
): Promise<RunView['output']> {
  const inScope = (): Run[] =>
    recentRuns(root, { ...scope, limit: Infinity }).flatMap(withDescendants)
  if (scope && !inScope().some((run) => run.runId === runId)) {
    throw new Failure(
      'DENIED',
      `That is no run of this conversation. See ".ops/ops logs ${runId}".`,
    )
  }
  try {
    return await readEnds(join(root, logFileOf(runId)))
  } catch (error) {
    if (codeOf(error) !== 'ENOENT') throw error
    throw new Failure(
      'UNAVAILABLE',
      `This run has no log: it never started, it was interactive, or the log was pruned ` +
        `(logs are kept for ${KEPT.days} days, ${KEPT.gigabytes} GB in all).`,
    )
  }
}

function toEntry(run: Run): HistoryEntry {
  const { runId, actionId, caller, user, status, errorCode, durationMs, inputs } = run
  return {
    runId,
    actionId,
    caller,
    user,
    status,
    errorCode,
    durationMs,
    inputs,
    startedAt: Date.parse(run.startedAt),
    children: run.children.slice(-MOST_CHILDREN).map(toEntry),
  }
}
