// The audit log, as runs and as records.
export { matches } from '../state/audit/filter.js'
export { runsNewestFirst, withDescendants } from '../state/audit/pair.js'
export { recordsOldestFirst } from '../state/audit/read.js'
export { findRun, PAGE_SIZE, recentRuns } from '../state/audit/runs.js'
export type { RecordedRun, RunFilter, RunStatus } from '../state/audit/runs.js'
export { RUN_ID_PATTERN } from '../state/run-id.js'
