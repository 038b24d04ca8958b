import type { Json } from '../base/json.js'

/** Lists of GitHub's patterns, where a leading `!` excludes. */
export interface PushFilter {
  branches?: readonly string[]
  tags?: readonly string[]
  paths?: readonly string[]
}

export const PULL_REQUEST_TYPES = [
  'assigned',
  'unassigned',
  'labeled',
  'unlabeled',
  'opened',
  'edited',
  'closed',
  'reopened',
  'synchronize',
  'converted_to_draft',
  'ready_for_review',
  'locked',
  'unlocked',
  'enqueued',
  'dequeued',
  'milestoned',
  'demilestoned',
  'review_requested',
  'review_request_removed',
  'auto_merge_enabled',
  'auto_merge_disabled',
] as const

export interface PullRequestFilter {
  /** The branches that it would be merged into. */
  branches?: readonly string[]
  paths?: readonly string[]
  /** Activity types, such as `opened` or `labeled`. */
  types?: readonly (typeof PULL_REQUEST_TYPES)[number][]
}

export interface MergeGroupFilter {
  /** The branches that the queue merges into. */
  branches?: readonly string[]
}

export interface Schedule {
  /** Five cron fields. */
  cron: string
  /** An IANA name, such as `Europe/Berlin`. Defaults to UTC. */
  timezone?: string
}

/** With any of these, `ops gen` writes `.github/workflows/ops-<id>.yml`. */
export interface GitHubTriggers {
  /** By hand: on GitHub's Actions page, or with `ops run --remote`. */
  dispatch?: boolean
  /** Five cron fields, in UTC unless a `timezone` is given. */
  schedule?: string | Schedule | readonly (string | Schedule)[]
  push?: boolean | PushFilter
  pullRequest?: boolean | PullRequestFilter
  /** In a merge queue, where a required check must report too. */
  mergeGroup?: boolean | MergeGroupFilter
}

export const PERMISSION_SCOPES = [
  'actions',
  'artifact-metadata',
  'attestations',
  'checks',
  'contents',
  'deployments',
  'discussions',
  'id-token',
  'issues',
  'models',
  'packages',
  'pages',
  'pull-requests',
  'repository-projects',
  'security-events',
  'statuses',
] as const

export type Permissions = Partial<
  Record<(typeof PERMISSION_SCOPES)[number], 'read' | 'write' | 'none'>
>

/** The job of a generated workflow. */
export interface GitHubJob {
  /** Defaults to `ubuntu-latest`. */
  runsOn?: string | readonly string[]
  /** What the job's token may do, besides `contents: 'read'`. */
  permissions?: Permissions
  /** Its required reviewers are the ones who approve a run. */
  environment?: string
  /** One job for each combination. A key that names an input gives that input. */
  matrix?: Readonly<Record<string, readonly Json[]>>
  /** Steps in GitHub's own syntax, run before the dependencies are installed. */
  setup?: readonly Readonly<Record<string, Json>>[]
}
