// The audit log, as runs and as records.
export { matches } from '../state/audit/filter.js'
export { openAuditLog, withAuditLog, type AuditLog } from '../state/audit/log.js'
export { withDescendants } from '../state/audit/pair.js'
export { recordsOldestFirst } from '../state/audit/read.js'
export type { AuditRecord } from '../state/audit/record.js'
export {
  findRun,
  findRunIn,
  matchingIds,
  PAGE_SIZE,
  pageOfRuns,
  recentRuns,
  recentRunsIn,
  recordsOfRuns,
} from '../state/audit/runs.js'
export type { RecordedRun, RunFilter, RunPage, RunStatus } from '../state/audit/runs.js'
export { shownFileOf } from '../state/run-data.js'
export { trailOf } from './requests/trail.js'
export { RUN_ID_PATTERN } from '../state/run-id.js'
