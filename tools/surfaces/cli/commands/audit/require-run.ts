import { findRunIn } from '../../../../api/history.js'
import type { AuditLog, RecordedRun } from '../../../../api/history.js'
import { quote } from '../../../../base/text.js'
import { UsageError } from '../../usage-error.js'

export function requireRun(log: AuditLog, typed: string): RecordedRun {
  const run = findRunIn(log, typed)
  if (run) return run
  if (typed === 'last') throw new UsageError('Nothing has run in this checkout yet.')
  throw new UsageError(
    `There is no run ${quote(typed)} in the audit log. ".ops/ops audit" lists them.`,
  )
}
