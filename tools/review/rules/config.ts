import { listOf, recordOf } from '../../base/json.js'
import {
  breaking,
  changed,
  gained,
  gainedName,
  lost,
  raised,
  setOrReplaced,
  unset,
  widened,
  type Rule,
  type Test,
} from './rule.js'

const targetsOf = (notify: unknown): unknown[] =>
  listOf(notify).map((target) => recordOf(target).urlSecret)
const newTarget: Test = (before, after) => gained(targetsOf(before), targetsOf(after))

export const CONFIG_RULES: readonly Rule[] = [
  widened('passEnv', gainedName, 'every action gets another secret'),
  widened('envFile', gained, 'every action reads another dotenv file'),
  widened('path', gained, 'programs come from another folder'),
  widened('extends', gained, 'actions come from another source'),
  widened('redact.*', (before, after) => Boolean(before) && lost(before, after), 'less is masked'),
  widened('agent.*', raised, 'a looser limit on agents'),
  widened('notify', newTarget, 'outcomes go to a new target'),
  widened('toolsets.*.instructions', changed, 'a model will obey these instructions'),
  widened('toolsets.*.description', setOrReplaced, 'a model will read this description'),
  widened('toolsets.*.actions', gained, 'a tool joins the toolset'),
  breaking('toolsets.*.description', unset, 'a removed toolset'),
  breaking('toolsets.*.actions', lost, 'a tool leaves the toolset'),
]
