// The formats of a post.
import { visible } from '../../../base/visible.js'
import type { Post } from '../../../state/outbox.js'

const LONGEST_DETAIL = 2000

/** `isLate` is for a post that was kept, whose time a chat would otherwise get wrong. */
export const BODIES: Record<Post['format'], (post: Post, isLate: boolean) => object> = {
  json: ({ occasion, actionId, runId, traceId, caller, durationMs, exitCode, error, details }) => ({
    ok: occasion === 'success',
    event: occasion === 'success' || occasion === 'failure' ? undefined : occasion,
    requestId: error?.requestId,
    actionId,
    runId,
    traceId,
    caller,
    durationMs,
    exitCode,
    error,
    record: details?.record,
    approvals: details?.approvals,
  }),
  // Slack reads <...> as a link or a mention, even with its markup switched off.
  slack: (post, isLate) => ({
    text: describe(post, isLate)
      .replaceAll('&', '&amp;')
      .replaceAll('<', '&lt;')
      .replaceAll('>', '&gt;'),
    mrkdwn: false,
  }),
  // Feishu reads <at> as a mention, and has no escape for it.
  feishu: (post, isLate) => ({
    msg_type: 'text',
    content: { text: describe(post, isLate).replaceAll('<', '＜') },
  }),
}

const took = ({ durationMs }: Post): string => `after ${(durationMs / 1000).toFixed(1)} s`

const HEADLINES: Record<Post['occasion'], (post: Post) => string> = {
  success: (post) => `succeeded ${took(post)}`,
  failure: (post) => `failed (${post.error?.code}) ${took(post)}`,
  refused: ({ error }) => `was refused (${error?.code})`,
  request: () => "waits for a person's approval",
}

/** The error comes last, since its lines are a script's own and could pass for details. */
function describe(post: Post, isLate: boolean): string {
  const { occasion, actionId, caller, runId, time, details, error } = post
  return [
    `${actionId} ${HEADLINES[occasion](post)}. Caller: ${caller}. Run: ${runId}`,
    ...(isLate ? [`This is late. It happened at ${time}.`] : []),
    ...(details ? detailLines(details) : []),
    ...(error?.message.split('\n') ?? []),
  ]
    .map(visible)
    .join('\n')
}

function detailLines({ record, commit, approvals }: NonNullable<Post['details']>): string[] {
  const { user, actor, agentClient, inputs, approvedBy } = record
  const others = new Set(approvals?.map((each) => `${each.approvedBy} (for ${each.actionId})`))
  const lines = {
    User: actor ? `${actor} (on GitHub)` : user,
    Agent: agentClient,
    Environment: record.environment,
    Commit: commit,
    'Approved by': approvedBy ?? ([...others].join(', ') || 'no one'),
    Inputs: inputs === null ? undefined : JSON.stringify(inputs),
  }
  return Object.entries(lines).flatMap(([name, value]) => (value ? `${name}: ${cut(value)}` : []))
}

function cut(text: string): string {
  const left = text.length - LONGEST_DETAIL
  return left > 0 ? `${text.slice(0, LONGEST_DETAIL)} [and ${left} more characters]` : text
}
