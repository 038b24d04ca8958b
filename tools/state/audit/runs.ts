import { quote } from '../../base/text.js'
import { Failure } from '../../define/failure.js'
import { RUN_ID_PATTERN } from '../run-id.js'
import { matches, type RunFilter } from './filter.js'
import { runsNewestFirst, withDescendants } from './pair.js'
import type { RecordedRun } from './pair.js'

export type { RunFilter } from './filter.js'
export type { RecordedRun, RunStatus } from './pair.js'

export const PAGE_SIZE = 20

/** A clock can be set back, so one run before `since` does not prove that the rest are. */
const OLDER_RUNS_TO_STOP = 1000

/** Each listed run, with the id of its nearest ancestor that has not been read yet. */
type Listing = Map<RecordedRun, string | null>

/** The newest runs that match, newest first. One whose ancestor matches too appears only under it. */
export function recentRuns(root: string, filter: RunFilter = {}): RecordedRun[] {
  const { limit = PAGE_SIZE, since } = filter
  const listing: Listing = new Map()
  let olderRuns = 0
  for (const run of runsNewestFirst(root)) {
    const isMatch = matches(run, filter)
    for (const descendant of run.children.flatMap(withDescendants)) {
      if (isMatch) listing.delete(descendant)
      else if (listing.has(descendant)) listing.set(descendant, run.parentRunId)
    }
    if (isMatch) listing.set(run, run.parentRunId)

    olderRuns = since !== undefined && Date.parse(run.startedAt) < since ? olderRuns + 1 : 0
    if (olderRuns >= OLDER_RUNS_TO_STOP || isPageSettled(listing, limit, run.startedAt)) break
  }
  return [...listing.keys()].slice(0, limit)
}

/**
 * One run with its children. `typed` is its id, the start of that id or of its random part, the id
 * of its run on GitHub, or `last`. Throws `INVALID_INPUT` if that fits several runs.
 */
export function findRun(root: string, typed: string): RecordedRun | undefined {
  if (typed === 'last') return recentRuns(root, { limit: 1 })[0]
  if (typed === '') return undefined
  let found: RecordedRun | undefined
  for (const run of runsNewestFirst(root)) {
    const { runId } = run
    if (runId === typed || run.remote?.runId === typed) return run
    if (!runId.startsWith(typed) && !runId.startsWith(typed, runId.lastIndexOf('-') + 1)) continue
    if (found) {
      const examples = `${quote(found.runId)} and ${quote(runId)}`
      throw new Failure(
        'INVALID_INPUT',
        `${quote(typed)} fits several runs, such as ${examples}. Give more of the id.`,
      )
    }
    found = run
  }
  return found
}

function isPageSettled(listing: Listing, limit: number, readBackTo: string): boolean {
  if (listing.size < limit) return false
  let place = 0
  for (const ancestor of listing.values()) {
    if (place++ === limit) break
    if (ancestor && mayLieBefore(ancestor, readBackTo)) return false
  }
  return true
}

/** A runId holds its time, so the search for a parent that is not in this log can stop there. */
function mayLieBefore(runId: string, time: string): boolean {
  const secondsOf = (text: string): string => text.replace(/\D/g, '').slice(0, 14)
  return !RUN_ID_PATTERN.test(runId) || secondsOf(runId) <= secondsOf(time)
}
