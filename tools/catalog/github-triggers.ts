import type { Json } from '../base/json.js'
import type { PullRequestFilter, PushFilter, Schedule } from '../define/github-workflow.js'
import type { Action, Arg } from './action.js'
import { argsFor, environmentInput } from './environments.js'

export const MOST_DISPATCH_INPUTS = 25

/** A dispatch input of our own. No input of an action has `_` in its name. */
export const MARKER_INPUT = 'ops_marker'

export function githubTriggersOf({ on = {} }: Action): string[] {
  return (['dispatch', 'schedule', 'push', 'pullRequest', 'mergeGroup'] as const).filter(
    (name) => on[name],
  )
}

export function schedulesOf({ on }: Action): Schedule[] {
  return [on?.schedule ?? []]
    .flat()
    .map((each) => (typeof each === 'string' ? { cron: each } : each))
}

/** Each GitHub trigger in words. */
export function describeGitHubTriggers(action: Action): string[] {
  const { on = {} } = action
  const event = (name: string, filter?: boolean | PushFilter | PullRequestFilter): string[] => {
    if (!filter) return []
    const lists = Object.entries(filter) as [string, string[]][]
    const limits = lists.map(([key, patterns]) => `${key} ${patterns.join(', ')}`).join('; ')
    return [limits ? `${name} (${limits})` : name]
  }
  return [
    ...event('by hand, or with --remote', on.dispatch),
    ...schedulesOf(action).map(
      ({ cron, timezone = 'UTC' }) => `on the schedule ${cron} (${timezone})`,
    ),
    ...event('on a push', on.push),
    ...event('on a pull request', on.pullRequest),
    ...event('in a merge queue', on.mergeGroup),
  ]
}

/** `ops-review.yml` is the hand-kept workflow for pull requests. No id has a dot. */
export function workflowFileName(id: string): string {
  return id === 'review' ? 'ops-review.generated.yml' : `ops-${id}.yml`
}

/** The inputs that the matrix leaves to whoever starts the run. */
export function dispatchArgs(action: Action): Arg[] {
  const axes = matrixAxes(action)
  return action.args.filter(({ name }) => !axes.has(name))
}

/** As the form on GitHub offers them. */
export function dispatchFields(action: Action): Arg[] {
  return dispatchArgs({ ...action, args: argsFor(action, 'ci') })
}

/** The `environment` of its job: the one that its input chooses, or else `github.environment`. */
export function jobEnvironmentOf(action: Action): string | undefined {
  const input = environmentInput(action)
  if (!input) return action.github?.environment
  if (matrixAxes(action).has(input.name)) return `\${{ matrix.${input.name} }}`
  const fallback = input.default === null ? undefined : String(input.default)
  if (!action.on?.dispatch) return fallback
  return `\${{ inputs.${input.name}${fallback === undefined ? '' : ` || '${fallback}'`} }}`
}

/** `include` and `exclude` are GitHub's own words, even where an input has that name. */
export function matrixAxes({ github }: Action): Map<string, readonly Json[]> {
  const entries = Object.entries(github?.matrix ?? {})
  return new Map(entries.filter(([name]) => name !== 'include' && name !== 'exclude'))
}

export function hasRoomForMarker(action: Action): boolean {
  return dispatchArgs(action).length < MOST_DISPATCH_INPUTS
}
