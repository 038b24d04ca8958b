import { findRun } from '../../../../api/history.js'
import type { RecordedRun } from '../../../../api/history.js'
import { quote } from '../../../../base/text.js'
import { UsageError } from '../../usage-error.js'

export function requireRun(root: string, typed: string): RecordedRun {
  const run = findRun(root, typed)
  if (run) return run
  if (typed === 'last') throw new UsageError('Nothing has run in this checkout yet.')
  throw new UsageError(
    `There is no run ${quote(typed)} in the audit log. ".ops/ops audit" lists them.`,
  )
}
