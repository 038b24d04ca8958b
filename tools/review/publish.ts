import { Failure } from '../define/failure.js'
import { connectToGitHub } from '../github/client.js'
import { findPullRequest, keepComment, MOST_COMMENT_BYTES } from '../github/comment.js'
import { addToStepSummary, MOST_SUMMARY_BYTES } from '../github/step-summary.js'
import type { Environment } from '../process/tree.js'
import type { Base } from './base.js'
import { asMarkdown } from './formats.js'
import type { Report } from './report.js'

const TOKEN_HINT = 'Set GITHUB_TOKEN in the env of this step.'

/** Writes the step summary and the comment. Gives a warning where only the summary was possible. */
export async function publish(
  report: Report,
  { top, prefix }: Base,
  env: Environment,
): Promise<string | undefined> {
  const hasSummary = addToStepSummary(env, asMarkdown(report, MOST_SUMMARY_BYTES))
  // Each pull request in a merge queue has its comment already.
  if (env.GITHUB_EVENT_NAME === 'merge_group') return undefined
  try {
    const pullRequest = findPullRequest(env)
    if (pullRequest === undefined) {
      throw new Failure(
        'INVALID_INPUT',
        'There is no pull request to comment on. Run --comment on a pull_request event, ' +
          'or set GITHUB_REF to refs/pull/<number>/merge.',
      )
    }
    await keepComment(connectToGitHub(top, env, TOKEN_HINT), {
      pullRequest,
      // Each .ops/ of a repository keeps a comment of its own.
      marker: `<!-- ops:diff ${prefix && `${encodeURIComponent(prefix)} `}-->`,
      markdown: asMarkdown(report, MOST_COMMENT_BYTES),
      onlyUpdate: report.actions.length + report.config.length === 0,
    })
    return undefined
  } catch (error) {
    const isExpected = error instanceof Failure && ['DENIED', 'INVALID_INPUT'].includes(error.code)
    if (!hasSummary || !isExpected) throw error
    return `${error.message} The report is in the step summary.`
  }
}
