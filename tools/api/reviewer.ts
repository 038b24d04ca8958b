import { messageOf } from '../base/errors.js'
import type { Action } from '../catalog/action.js'
import { Failure } from '../define/failure.js'
import { APPROVAL_TOKEN_VARIABLE } from '../generate/github/job.js'

export type FindReview = (about: { environment?: string }) => Promise<{ by: string }>

/**
 * Naming an environment proves nothing: GitHub creates a missing one, unprotected. Only the
 * record of a review of this very run does.
 */
export function reviewerApprover(root: string, action: Action, token?: string): FindReview {
  return async (request) => {
    const environment = requireEnvironment(action, request.environment)
    const { connectToGitHub } = await import('../github/client.js')
    const { findReviewer } = await import('../github/approvals.js')
    let reviewer: string | undefined
    try {
      const env = token ? { ...process.env, GITHUB_TOKEN: token } : process.env
      const github = connectToGitHub(root, env, `Set ${APPROVAL_TOKEN_VARIABLE}.`)
      reviewer = await findReviewer(github, Number(process.env.GITHUB_RUN_ID), environment)
    } catch (error) {
      throw unapproved(
        action,
        `the reviews of this run cannot be read: ${messageOf(error)}\n` +
          'The job needs "actions: read" and its token, which ".ops/ops gen" gives it.',
      )
    }
    if (reviewer) return { by: `github:${reviewer}` }
    throw unapproved(
      action,
      `no reviewer approved this run for the environment "${environment}". ` +
        "Give that environment required reviewers in the repository's settings.",
    )
  }
}

/** The job's environment. `chosen` is that of the run which asks. */
export function requireEnvironment(action: Action, chosen: string | undefined): string {
  if (action.environments) {
    if (chosen !== undefined) return chosen
    throw unapproved(action, 'on GitHub only a reviewer of an environment can give it. Choose one.')
  }
  if (action.github?.environment) return action.github.environment
  throw unapproved(
    action,
    `on GitHub only a reviewer of an environment can give it. Set github.environment in ${action.source}.`,
  )
}

function unapproved({ id }: Action, reason: string): Failure {
  return new Failure('CONFIRMATION_REQUIRED', `${id} needs a person's approval, and ${reason}`)
}
