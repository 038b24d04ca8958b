import { messageOf } from '../base/errors.js'
import { Failure } from '../define/failure.js'
import type { GitHub } from '../define/github.js'
import type { Environment } from '../process/tree.js'
import { readEvent } from './event.js'
import { statusOf } from './status.js'

/** GitHub refuses over 65,536 characters. The rest is room for the marker. */
export const MOST_COMMENT_BYTES = 64_000

export interface KeptComment {
  pullRequest: number
  /** An HTML comment at the start of the body, by which a later run finds this comment. */
  marker: string
  markdown: string
  /** Updates an earlier comment, but creates none. For a report with nothing in it. */
  onlyUpdate?: boolean
}

/** The number of the pull request that this run of GitHub Actions is for. */
export function findPullRequest(env: Environment): number | undefined {
  const fromRef = /^refs\/pull\/(\d+)\//.exec(env.GITHUB_REF ?? '')?.[1]
  return fromRef ? Number(fromRef) : readEvent(env).pull_request?.number
}

/** Keeps one comment up to date. Throws `DENIED` if the token may not write. */
export async function keepComment(github: GitHub, comment: KeptComment): Promise<void> {
  const { octokit, owner, repo } = github
  const body = `${comment.marker}\n${comment.markdown}`
  try {
    const earlier = await findOwnComment(github, comment)
    if (earlier && earlier.body !== body) {
      await octokit.rest.issues.updateComment({ owner, repo, comment_id: earlier.id, body })
    } else if (!earlier && !comment.onlyUpdate) {
      await octokit.rest.issues.createComment({
        owner,
        repo,
        issue_number: comment.pullRequest,
        body,
      })
    }
  } catch (error) {
    const cause = `Could not comment on pull request ${comment.pullRequest}: ${messageOf(error)}.`
    if (statusOf(error) !== 403 || /rate limit/i.test(cause)) {
      throw new Failure('UNAVAILABLE', cause)
    }
    throw new Failure(
      'DENIED',
      `${cause} The token needs "pull-requests: write", which a fork's never has.`,
    )
  }
}

/**
 * Finds the marked comment of a bot or of the token's user. Anyone can put the marker into a
 * comment of their own, and could then edit a report that was written there.
 */
async function findOwnComment(
  { octokit, owner, repo }: GitHub,
  { pullRequest, marker }: KeptComment,
): Promise<{ id: number; body?: string } | undefined> {
  const where = { owner, repo, issue_number: pullRequest, per_page: 100 }
  const comments = await octokit.paginate(octokit.rest.issues.listComments, where)
  const marked = comments.filter(({ body }) => body?.startsWith(marker))
  const byBot = marked.find(({ user }) => user?.type === 'Bot')
  if (byBot || marked.length === 0) return byBot
  try {
    const { data: self } = await octokit.rest.users.getAuthenticated()
    return marked.find(({ user }) => user?.login === self.login)
  } catch (error) {
    if (statusOf(error) === 403) return undefined // The token of a workflow has no user.
    throw error
  }
}
