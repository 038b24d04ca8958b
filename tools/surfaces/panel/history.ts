import { recentRuns, type RecordedRun, type RunFilter } from '../../api/history.js'
import { logWithin, type HistoryScope } from '../../api/logs.js'
import { readEnds } from './ends.js'
import type { HistoryEntry, RunView } from './protocol.js'

const MOST_CHILDREN = 200

export function readHistory(root: string, filter: RunFilter): HistoryEntry[] {
  return recentRuns(root, filter).map(toEntry)
}

export function readLog(
  root: string,
  runId: string,
  scope?: HistoryScope,
): Promise<RunView['output']> {
  return readEnds(logWithin(root, runId, scope))
}

function toEntry(run: RecordedRun): HistoryEntry {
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
