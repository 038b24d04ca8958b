// The one word that the page shows for a run or a step.
import type { HistoryEntry, RunView, StepView } from '../../protocol.js'

/** Where "failed" would mislead. */
function statusOfError(code: string | null | undefined): string | undefined {
  if (code === 'CANCELLED') return 'cancelled'
  if (code === 'TIMEOUT') return 'timed out'
  return code === 'DENIED' || code === 'CONFIRMATION_REQUIRED' ? 'refused' : undefined
}

export function statusOfEntry(entry: HistoryEntry, isCutOff: boolean): string {
  const { status, errorCode, requestId, approvedBy, deniedBy } = entry
  if (deniedBy) return 'denied'
  if (entry.isDeclined) return 'declined'
  const hasAsked = errorCode === 'CONFIRMATION_REQUIRED' || errorCode === 'MISSING_SECRET'
  if (requestId && hasAsked && !approvedBy) return 'requested'
  return statusOfError(errorCode) ?? (isCutOff && status === 'running' ? 'unknown' : status)
}

/** While the page is cut off from the host, it cannot know that a run still goes. */
export function statusOfRun({ result, questions }: RunView, isCutOff: boolean): string {
  const has = (state: string): boolean => questions.some((question) => question.state === state)
  if (!result) return isCutOff ? 'unknown' : has('waiting') ? 'waiting for approval' : 'running'
  if (result.ok) return 'succeeded'
  const code = result.error?.code
  return code === 'DENIED' && has('declined') ? 'declined' : (statusOfError(code) ?? 'failed')
}

export function statusOfStep(run: RunView, step: StepView, isCutOff: boolean): string {
  const { status, path, error } = step
  const has = (state: string): boolean =>
    run.questions.some(
      (asked) => asked.state === state && path.every((name, at) => asked.step[at] === name),
    )
  if (status === 'running' || status === 'waiting') {
    if (isCutOff || run.result) return 'unknown'
    return has('waiting') ? 'waiting for approval' : status
  }
  if (status !== 'failed') return status
  return has('declined') ? 'declined' : (statusOfError(error?.code) ?? status)
}

/** Such a run shows as errors in the form of the page that started it. */
export function hasFieldErrors(run: RunView): boolean {
  return Object.keys(run.fieldErrors).length > 0
}
