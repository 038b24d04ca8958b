// What a target is told of a run or a refusal.
import type { Notification } from '../../../define/config.js'
import type { Result, ResultError } from '../../../define/result.js'
import { recordsOfTrace } from '../../../state/audit/read.js'
import type { AuditRecord } from '../../../state/audit/record.js'
import type { Approval, Post } from '../../../state/outbox.js'
import type { Identity } from '../../model/identity.js'
import { mayQuoteMaskedInput } from '../records.js'

const LONGEST_MESSAGE = 1000

export interface Notice {
  occasion: Post['occasion']
  identity: Identity
  /** Redacted. Neither its data nor its logs leave the machine. */
  result: Result
  /** The run's last record, if one could be written. */
  record: AuditRecord | undefined
  start?: AuditRecord
}

export function postOf(
  root: string,
  { format = 'json', details }: Notification,
  notice: Notice,
): Post {
  const { occasion, identity, result, record, start = record } = notice
  const { actionId, runId, durationMs, exitCode, error } = result
  return {
    v: 1,
    time: new Date().toISOString(),
    format,
    occasion,
    actionId,
    runId,
    traceId: identity.traceId,
    caller: identity.caller,
    durationMs,
    exitCode,
    error: error && { ...error, message: messageToPost(error, record) },
    details:
      details && record
        ? { record, commit: start?.commit ?? null, approvals: approvalsAround(root, record) }
        : undefined,
  }
}

function messageToPost(error: ResultError, record: AuditRecord | undefined): string {
  return mayQuoteMaskedInput(error, record?.inputs ?? null)
    ? 'An input is not valid. The reason is left out, since it may quote a masked value.'
    : error.message.slice(0, LONGEST_MESSAGE)
}

/**
 * A person may approve a workflow and not its steps, or one step and not the workflow. So where a
 * run has no approver of its own, these are the approvals of the runs above and below it.
 */
function approvalsAround(root: string, own: AuditRecord): Approval[] | undefined {
  if (own.approvedBy || own.event === 'refused') return undefined
  const runs = lastRecordsOf(root, own.traceId)
  const isUnder = ({ parentRunId }: AuditRecord, above: AuditRecord): boolean => {
    const parent = runs.get(parentRunId ?? '')
    return parentRunId === above.runId || (parent !== undefined && isUnder(parent, above))
  }
  const approvals = [...runs.values()]
    .filter((run) => isUnder(run, own) || isUnder(own, run))
    .flatMap(({ actionId, approvedBy }) => (approvedBy ? { actionId, approvedBy } : []))
  return approvals.length > 0 ? approvals : undefined
}

/** By the id of each run. A log that cannot be read must not cost the post, or change the Result. */
function lastRecordsOf(root: string, traceId: string): Map<string, AuditRecord> {
  try {
    return new Map(recordsOfTrace(root, traceId).map((record) => [record.runId, record]))
  } catch {
    return new Map()
  }
}
