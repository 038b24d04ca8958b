// A page that the end of the log settles needs no index.
import { RUN_ID_PATTERN } from '../run-id.js'
import { matches, type RunFilter } from './filter.js'
import type { AuditLog } from './log.js'
import { runsNewestFirst, withDescendants, type RecordedRun } from './pair.js'

/** Each listed run, with the id of its nearest ancestor that has not been read yet. */
type Listing = Map<RecordedRun, string | null>

/** Undefined if a filter's page reaches further back than `log.runsToScan`. */
export function newestPage(
  log: AuditLog,
  filter: RunFilter,
  limit: number,
): RecordedRun[] | undefined {
  const listing: Listing = new Map()
  const isFiltered = Object.keys(filter).some((name) => name !== 'limit')
  let scanned = 0
  for (const run of runsNewestFirst(log.root)) {
    if (isFiltered && ++scanned > log.runsToScan) return undefined
    const isMatch = matches(run, filter)
    for (const descendant of run.children.flatMap(withDescendants)) {
      if (isMatch) listing.delete(descendant)
      else if (listing.has(descendant)) listing.set(descendant, run.parentRunId)
    }
    if (isMatch) listing.set(run, run.parentRunId)
    if (isPageSettled(listing, limit, run.startedAt)) break
  }
  return [...listing.keys()].slice(0, limit)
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
