import { posix } from 'node:path'
import { listOf, recordOf } from '../../base/json.js'
import type { Action, Arg } from '../../catalog/action.js'
import { EFFECTS } from '../../catalog/graph.js'
import { traitsOf } from '../../catalog/input-types.js'
import { COMPUTED, type Step } from '../../catalog/step.js'
import { requiresMore } from './requires.js'
import {
  breaking,
  byField,
  changed,
  dropsAgent,
  eachEntry,
  gained,
  gainedName,
  lost,
  lowered,
  moreCallers,
  raised,
  replacedOrUnset,
  set,
  setOrReplaced,
  unset,
  widened,
  type Rule,
  type Test,
} from './rule.js'

const LEVELS: unknown[] = ['read', 'write']

/** Whether some call that needed approval no longer does. */
const asksLess: Test = (before, after) => {
  if (!before || !after) return Boolean(before)
  const asked = recordOf(recordOf(before).when)
  return Object.entries(recordOf(recordOf(after).when)).some(
    ([input, values]) => !Object.hasOwn(asked, input) || lost(asked[input], values),
  )
}

const asksLater: Test = (before, after) =>
  Boolean(before) && !recordOf(before).inRun && recordOf(after).inRun === true
const becomesComputed: Test = (before, after) => Boolean(before) && after === COMPUTED

const dropsApproval: Test = (before, after) =>
  asksLess(recordOf(before).confirm, recordOf(after).confirm)
const strengthOf = (effect: unknown): number => EFFECTS.findIndex((each) => each === effect)
const weakerEffect: Test = (before, after) => strengthOf(after) < strengthOf(before)

const writesElsewhere: Test = (before, after) =>
  listOf(after).some((path) => !listOf(before).some((folder) => isInside(path, folder)))

function isInside(path: unknown, folder: unknown): boolean {
  const [inner, outer] = [path, folder].map((each) => posix.normalize(`${String(each)}/`))
  if (outer === './') return !/^(\/|\.\.\/|[~$])/.test(inner!)
  return inner!.startsWith(outer!) && !inner!.slice(outer!.length).startsWith('../')
}

/** A filter such as `{ branches }` can loosen in many ways, so any change to one counts. */
const firesMore: Test = (before, after) =>
  Boolean(after) && before !== true && gained(before, after)

const morePermission: Test = (before, after) =>
  Object.entries(recordOf(after)).some(
    ([scope, level]) => LEVELS.indexOf(level) > LEVELS.indexOf(recordOf(before)[scope]),
  )

const excluding = (globs: unknown): unknown[] =>
  listOf(globs).filter((glob) => String(glob).startsWith('!'))
const including = (globs: unknown): unknown[] =>
  listOf(globs).filter((glob) => !String(glob).startsWith('!'))
const coversLess: Test = (before, after) =>
  before !== undefined &&
  (lost(including(before), including(after)) || gained(excluding(before), excluding(after)))

const takesMore: Test = (before, after) => traitsOf({ type: String(after) }).takesMoreThan(before)
const wasEnvironment: Test = (before) => traitsOf({ type: String(before) }).isEnvironment === true
const dropsEnvironment: Test = (before, after) =>
  !after && wasEnvironment(recordOf(before).type, after)
const addsRequired: Test = (before, after) => !before && recordOf(after).required === true
const addsOutside: Test = (before, after) => !before && recordOf(after).outside === true
const leftToConfig: Test = (before, after) => before === false && after === undefined
const losesOption: Test = (before, after) => after !== undefined && lost(before, after)
const gainsOption: Test = (before, after) => before !== undefined && gained(before, after)

/** An action under the names that a script uses, with what `ops diff` adds to it. */
export type Reviewed = Omit<Action, 'args' | 'exec' | 'command'> & {
  command: Action['exec']
  inputs: Record<string, Omit<Arg, 'name'>>
  /** The secrets that its GitHub job gets for the actions that it reaches. */
  secretsVia?: string[]
}

const OUTSIDE = 'a person may give a path outside the repository'
const NO_ENVIRONMENT = "no environment's confirm and callers hold for it any more"
const WORDING = { unmarked: 'It describes, and grants nothing.' }
const CODE = { unmarked: 'compare.ts reports it as a change of code.' }
const LINK = { unmarked: 'What a link brings shows in effect, confirmVia, callers and secretsVia.' }
const HOW_IT_RUNS = { unmarked: 'It changes how a run goes, not who may start one.' }

const INPUT_RULES = byField<Reviewed['inputs'][string]>({
  type: [
    widened(wasEnvironment, NO_ENVIRONMENT),
    widened(takesMore, 'accepts more values'),
    breaking(changed, 'a changed type'),
  ],
  description: WORDING,
  required: [breaking(set, 'the input is now required')],
  default: { unmarked: 'A caller could already give that value.' },
  list: [widened(set, 'accepts many values'), breaking(changed, 'a changed type')],
  rest: { unmarked: 'It is another way to give the same values.' },
  positional: [breaking(unset, 'it can no longer be given as a bare word')],
  editor: { unmarked: 'It is another way to give the same values.' },
  options: [widened(gainsOption, 'accepts more values'), breaking(losesOption, 'a removed option')],
  pattern: [widened(replacedOrUnset, 'may accept more values')],
  maxLength: [widened(raised, 'accepts longer values')],
  minimum: [widened(lowered, 'accepts smaller values')],
  maximum: [widened(raised, 'accepts larger values')],
  exists: [widened(unset, 'accepts paths that do not exist')],
  outside: [widened(set, OUTSIDE)],
})

const STEP_RULES = byField<Step>({
  uses: LINK,
  needs: HOW_IT_RUNS,
  with: HOW_IT_RUNS,
  if: HOW_IT_RUNS,
  always: HOW_IT_RUNS,
  continueOnError: HOW_IT_RUNS,
  confirm: [
    widened(asksLess, 'a step no longer asks for approval'),
    widened(becomesComputed, 'a function decides whether a step asks for approval'),
  ],
  staged: HOW_IT_RUNS,
  fix: HOW_IT_RUNS,
  command: CODE,
  run: CODE,
  cwd: HOW_IT_RUNS,
  env: HOW_IT_RUNS,
  matrix: HOW_IT_RUNS,
})

const RULES = byField<Reviewed>({
  id: { unmarked: 'Actions are paired by id, so it never differs.' },
  name: WORDING,
  description: WORDING,
  category: WORDING,
  examples: WORDING,
  notes: WORDING,
  requires: [breaking(requiresMore, 'needs another program or version')],
  source: CODE,
  package: CODE,
  command: CODE,
  sources: [widened(coversLess, 'fewer files count as its code')],
  toolName: [breaking(changed, 'the old tool name is gone', 'only agent tools')],
  aliases: [breaking(lost, 'a removed alias')],
  internal: [
    widened(unset, 'it can be called by itself'),
    breaking(set, 'it can no longer be called by itself'),
  ],
  inputs: eachEntry(
    widened(addsOutside, OUTSIDE, 'also new actions'),
    widened(set, 'a new input of an agent tool', 'only agent tools'),
    widened(dropsEnvironment, NO_ENVIRONMENT),
    breaking(unset, 'a removed input'),
    breaking(addsRequired, 'a new required input'),
    ...INPUT_RULES,
  ),
  outputSchema: byField<{ type: unknown }>({
    type: [breaking(replacedOrUnset, 'a changed type of data')],
  }),
  outputFormat: [breaking(changed, 'a changed type of data')],
  agentTool: [
    widened(set, 'a new agent tool', 'also new actions'),
    breaking(unset, 'a removed agent tool'),
  ],
  panelEntry: [widened(set, 'the panel may run it')],
  effect: [widened(weakerEffect, 'declares a weaker effect')],
  callers: [
    widened(moreCallers, 'more callers may run it'),
    breaking(dropsAgent, 'agents may no longer run it', 'only agent tools'),
  ],
  confirm: [
    widened(asksLess, 'asks for approval less often'),
    widened(asksLater, 'it starts without approval, and its code decides when to ask'),
  ],
  // The config's rules judge what changes within an environment.
  environments: eachEntry(
    widened(set, 'it may run in an environment, with its secrets', 'also new actions'),
  ),
  confirmVia: [widened(lost, 'an approval on its way is gone')],
  secrets: [widened(gainedName, 'a new secret', 'also new actions')],
  secretsVia: [widened(gainedName, 'its GitHub job gets a new secret', 'also new actions')],
  sandbox: [
    widened(unset, 'no longer confined'),
    ...byField<Action['sandbox']>({
      network: [widened(set, 'may use the network')],
      write: [widened(writesElsewhere, 'may write to more paths')],
    }),
  ],
  envFile: [widened(gained, 'reads another dotenv file', 'also new actions')],
  needs: LINK,
  calls: LINK,
  steps: eachEntry(widened(dropsApproval, 'a step that asked for approval is gone'), ...STEP_RULES),
  maxParallel: HOW_IT_RUNS,
  onlyNeeds: CODE,
  interactive: HOW_IT_RUNS,
  stdin: [
    widened(set, "reads a person's stdin"),
    widened(leftToConfig, "may read a person's stdin, if the config says so"),
  ],
  rawOutput: [widened(set, 'a redirected stdout is neither masked nor logged', 'also new actions')],
  poll: [widened(set, 'the guard against repeated calls is off')],
  retry: HOW_IT_RUNS,
  cache: HOW_IT_RUNS,
  watch: { unmarked: 'A person starts each watch, and each of its runs is admitted anew.' },
  exclusive: HOW_IT_RUNS,
  service: HOW_IT_RUNS,
  cwd: HOW_IT_RUNS,
  env: HOW_IT_RUNS,
  timeout: HOW_IT_RUNS,
  when: [
    widened(unset, 'runs in any repository'),
    ...byField<Action['when']>({ files: [widened(gained, 'runs in more repositories')] }),
  ],
  on: eachEntry(widened(firesMore, 'a new or changed trigger', 'also new actions')),
  github: byField<Action['github']>({
    runsOn: HOW_IT_RUNS,
    permissions: [widened(morePermission, 'a new GitHub permission', 'also new actions')],
    environment: [widened(replacedOrUnset, 'leaves its GitHub environment')],
    matrix: HOW_IT_RUNS,
    setup: [widened(setOrReplaced, 'other steps run in its GitHub job', 'also new actions')],
  }),
})

/** For a new action: what it can do that nothing could before. */
export const GRANT_RULES: readonly Rule[] = RULES.filter(
  ({ scope }) => scope === 'also new actions',
)

export const ACTION_RULES: readonly Rule[] = RULES.filter(
  ({ scope }) => scope !== 'only agent tools',
)

/** For an action that is an agent tool both before and after the change. */
export const TOOL_RULES: readonly Rule[] = RULES
