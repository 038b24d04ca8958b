import { recentRuns, type RecordedRun } from '../../state/audit/runs.js'

const MOST_RUNS = 10_000

/** The calls of one request, oldest first: the agent's refusals, then a denial or the approved run. */
export function trailOf(
  root: string,
  { id, actionId }: { id: string; actionId: string },
): RecordedRun[] {
  // The id begins with the time, and spares a search of the whole log.
  const since = Date.parse(id.replace(/^(....)(..)(..)-(..)(..)(..).*/, '$1-$2-$3T$4:$5:$6Z'))
  return recentRuns(root, { actionId, since, limit: MOST_RUNS })
    .filter(({ requestId }) => requestId === id)
    .reverse()
}
