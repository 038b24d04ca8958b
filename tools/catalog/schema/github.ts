import {
  PERMISSION_SCOPES,
  PULL_REQUEST_TYPES,
  type GitHubJob,
  type MergeGroupFilter,
  type PullRequestFilter,
  type PushFilter,
  type Schedule,
} from '../../define/github-workflow.js'
import { either, fields, FLAG, listOf, mapOf, oneOf, TEXT, type Schema } from './parts.js'

const LIST = listOf(TEXT, 'a list of texts', 1)
const ONE_OR_MORE = either(LIST, TEXT, 'a text or a list of texts')

const SCHEDULE = either(
  fields<Schedule>({ cron: TEXT, timezone: TEXT }, ['cron']),
  TEXT,
  'five cron fields, or an object with cron, timezone',
)

function event(filter: Schema): Schema {
  return either(filter, FLAG, `true, false or ${filter.hint}`)
}

export const GITHUB_TRIGGERS = {
  dispatch: FLAG,
  schedule: either(listOf(SCHEDULE, 'a list of schedules', 1), SCHEDULE),
  push: event(fields<PushFilter>({ branches: LIST, tags: LIST, paths: LIST })),
  pullRequest: event(
    fields<PullRequestFilter>({
      branches: LIST,
      paths: LIST,
      types: {
        ...listOf(oneOf(...PULL_REQUEST_TYPES), 'a list of activity types', 1),
        stored: { $ref: '#/definitions/texts' },
      },
    }),
  ),
  mergeGroup: event(fields<MergeGroupFilter>({ branches: LIST })),
}

const LEVELS: Record<string, Schema> = {
  'id-token': oneOf('write', 'none'),
  models: oneOf('read', 'none'),
}

export const GITHUB_JOB = fields<GitHubJob>({
  runsOn: ONE_OR_MORE,
  permissions: {
    ...fields(
      Object.fromEntries(
        PERMISSION_SCOPES.map((scope) => [scope, LEVELS[scope] ?? oneOf('read', 'write', 'none')]),
      ),
    ),
    stored: { type: 'object', additionalProperties: { enum: ['read', 'write', 'none'] } },
  },
  environment: TEXT,
  matrix: {
    ...mapOf(listOf({}, 'a list of values', 1), 'an object that maps names to lists'),
    minProperties: 1,
  },
  setup: listOf({ type: 'object', hint: 'a step with "run" or "uses"' }, 'a list of steps'),
})
