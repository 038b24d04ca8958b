import type { Config, EnvironmentConfig, Toolset } from '../../define/config.js'
import { NOTIFY_RULES } from './notify.js'
import {
  breaking,
  byField,
  changed,
  dropsAgent,
  eachEntry,
  gained,
  gainedName,
  lost,
  moreCallers,
  raised,
  set,
  setOrReplaced,
  unset,
  widened,
  type Rule,
  type Test,
} from './rule.js'

const masksLess: Test = (before, after) => Boolean(before) && lost(before, after)

const OTHER_SOURCE = "another command runs with all of the caller's credentials"

const ENVIRONMENT_RULES = byField<EnvironmentConfig>({
  env: eachEntry(widened(changed, 'its runs and secret sources get another value')),
  envFile: [widened(gained, 'its runs and secret sources read another dotenv file')],
  secretSources: eachEntry(
    widened(setOrReplaced, OTHER_SOURCE),
    widened(unset, "its runs get the caller's own value"),
  ),
  confirm: [widened(unset, 'its runs no longer need approval')],
  callers: [
    widened(moreCallers, 'more callers may choose it'),
    breaking(dropsAgent, 'agents may no longer choose it'),
  ],
})

export const CONFIG_RULES: readonly Rule[] = byField<Config>({
  passEnv: [widened(gainedName, 'every action gets another secret')],
  envFile: [widened(gained, 'every action reads another dotenv file')],
  secretSources: eachEntry(widened(setOrReplaced, OTHER_SOURCE)),
  environments: eachEntry(
    widened(set, 'a new environment'),
    breaking(unset, 'a removed environment'),
    ...ENVIRONMENT_RULES,
  ),
  stdin: [widened(set, "every action reads a person's stdin")],
  path: [widened(gained, 'programs come from another folder')],
  extends: [widened(gained, 'actions come from another source')],
  redact: eachEntry(widened(masksLess, 'less is masked')),
  agent: byField<Config['agent']>({
    maxCalls: [widened(raised, 'a looser limit on agents')],
    maxParallel: [widened(raised, 'a looser limit on agents')],
    gateShells: [widened(unset, "an agent's shell may run what is not an agent tool")],
  }),
  startHere: { unmarked: 'It describes, and grants nothing.' },
  readme: { unmarked: 'It moves a table, which the pull request shows.' },
  github: { unmarked: 'It leaves a queue and an upload out of workflows, and grants nothing.' },
  notify: NOTIFY_RULES,
  toolsets: eachEntry(
    ...byField<Toolset>({
      instructions: [widened(changed, 'a model will obey these instructions')],
      description: [
        widened(setOrReplaced, 'a model will read this description'),
        breaking(unset, 'a removed toolset'),
      ],
      actions: [
        widened(gained, 'a tool joins the toolset'),
        breaking(lost, 'a tool leaves the toolset'),
      ],
    }),
  ),
})
