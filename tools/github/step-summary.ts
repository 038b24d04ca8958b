import { appendFileSync } from 'node:fs'
import { messageOf } from '../base/errors.js'
import { Failure } from '../define/failure.js'
import type { Environment } from '../process/tree.js'

/** GitHub drops a step's summary that is over 1 MiB. */
export const MOST_SUMMARY_BYTES = 1_000_000

/** Returns false outside GitHub Actions, where there is no step summary. */
export function addToStepSummary(env: Environment, markdown: string): boolean {
  if (!env.GITHUB_STEP_SUMMARY) return false
  try {
    appendFileSync(env.GITHUB_STEP_SUMMARY, `${markdown}\n`)
    return true
  } catch (error) {
    throw new Failure('UNAVAILABLE', `Cannot write to GITHUB_STEP_SUMMARY: ${messageOf(error)}`)
  }
}
