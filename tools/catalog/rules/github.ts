import type { Json } from '../../base/json.js'
import { quote } from '../../base/text.js'
import type { Arg } from '../action.js'
import { valueFaults } from '../check-value.js'
import { cronFault, timezoneFault } from '../cron.js'
import {
  dispatchArgs,
  githubTriggersOf,
  matrixAxes,
  MOST_DISPATCH_INPUTS,
  schedulesOf,
} from '../github-triggers.js'
import type { Finding } from '../problem.js'
import type { ScriptRule } from './rule.js'

export const schedulesAreCron: ScriptRule = ({ action }) =>
  schedulesOf(action).flatMap(({ cron, timezone }) => {
    const fault = cronFault(cron) ?? (timezone && timezoneFault(timezone))
    return fault
      ? { path: ['on', 'schedule'], message: `the schedule ${quote(cron)} ${fault}` }
      : []
  })

export const filtersCanMatch: ScriptRule = ({ action }) =>
  (['push', 'pullRequest', 'mergeGroup'] as const).flatMap((event) =>
    Object.entries<readonly string[]>({ ...(action.on?.[event] as object) })
      .filter(([, patterns]) => patterns.every((pattern) => pattern.startsWith('!')))
      .map(([filter]) => ({
        path: ['on', event, filter],
        message: `"${filter}" only excludes, so nothing would match. Put "**" first.`,
      })),
  )

/** Finds settings with which every run on GitHub would fail, or GitHub refuse the workflow. */
export const githubCanRunIt: ScriptRule = ({ action }) => {
  const triggers = githubTriggersOf(action)
  const [first] = triggers
  if (!first) {
    const message =
      '"github" has no effect without a GitHub trigger, even where another action reaches this one. Add one under "on".'
    return action.github ? [{ path: ['github'], warning: true, message }] : []
  }
  const unattended = triggers.find((trigger) => trigger !== 'dispatch')
  const required = dispatchArgs(action).filter((arg) => unattended && arg.required)
  const at = (trigger: string, ...messages: (string | false | undefined)[]): Finding[] =>
    messages.flatMap((message) => (message ? { path: ['on', trigger], message } : []))
  return [
    ...at(
      first,
      action.interactive && 'GitHub Actions has no terminal. Remove "interactive".',
      action.service &&
        'a service never ends, so neither would its job. Put the trigger on an action that needs it.',
      action.callers?.includes('ci') === false &&
        '"callers" refuses GitHub Actions. Add "ci" there.',
    ),
    ...at(
      unattended ?? first,
      ...required.map(
        ({ name }) =>
          `on.${unattended} gives no inputs, but "${name}" is required. Give it a default.`,
      ),
    ),
    ...at('dispatch', action.on?.dispatch && formFault(dispatchArgs(action))),
  ]
}

export const jobIsSound: ScriptRule = ({ action }) => {
  const axes = matrixAxes(action)
  return [
    ...(action.github?.setup ?? []).flatMap(setupFindings),
    ...action.args.flatMap((arg) =>
      (axes.get(arg.name) ?? [])
        .flatMap((value) => valueFaults(arg, value))
        .map((fault) => ({
          path: ['github', 'matrix', arg.name],
          message: `a value of "${arg.name}" in github.matrix ${fault}`,
        })),
    ),
  ]
}

function formFault(args: Arg[]): string | undefined {
  if (args.length > MOST_DISPATCH_INPUTS) {
    return `GitHub takes at most ${MOST_DISPATCH_INPUTS} inputs, and this has ${args.length}. Remove some.`
  }
  const names = args.map(({ name }) => name.toLowerCase())
  const twin = args.find(({ name }, index) => names.indexOf(name.toLowerCase()) < index)
  return twin && `GitHub ignores case, so it takes "${twin.name}" for another input. Rename it.`
}

function setupFindings({ run, uses }: Readonly<Record<string, Json>>, index: number): Finding[] {
  const path = ['github', 'setup', index]
  if ((typeof run === 'string') === (typeof uses === 'string')) {
    return [{ path, message: 'a setup step needs either "run" or "uses". Give it one of them.' }]
  }
  if (typeof run === 'string' && run.includes('${{')) {
    const message =
      'GitHub pastes ${{ }} into "run" as code. Bind it under "env", and quote that variable.'
    return [{ path: [...path, 'run'], message }]
  }
  if (typeof uses === 'string' && !/^\.\/|@([\da-f]{40}|sha256:[\da-f]{64})$/.test(uses)) {
    const message = `${quote(uses)} can change without a review here. Pin it by its full commit.`
    return [{ path: [...path, 'uses'], warning: true, message }]
  }
  return []
}
