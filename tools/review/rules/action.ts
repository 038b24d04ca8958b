import { posix } from 'node:path'
import { listOf, recordOf } from '../../base/json.js'
import { EFFECTS } from '../../catalog/graph.js'
import { traitsOf } from '../../catalog/input-types.js'
import { CALLERS } from '../../define/caller.js'
import {
  breaking,
  changed,
  gained,
  gainedName,
  lost,
  lowered,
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

/** Is there a call that needed approval and no longer does? */
const asksLess: Test = (before, after) => {
  if (!before || !after) return Boolean(before)
  const asked = recordOf(recordOf(before).when)
  return Object.entries(recordOf(recordOf(after).when)).some(
    ([input, values]) => !Object.hasOwn(asked, input) || lost(asked[input], values),
  )
}

const dropsApproval: Test = (before, after) =>
  asksLess(recordOf(before).confirm, recordOf(after).confirm)
const moreCallers: Test = (before, after) => gained(before ?? CALLERS, after ?? CALLERS)
const dropsAgent: Test = (before, after) =>
  listOf(before ?? CALLERS).includes('agent') && !listOf(after ?? CALLERS).includes('agent')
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

const takesMore: Test = (before, after) => traitsOf({ type: String(after) }).takesMoreThan(before)
const addsRequired: Test = (before, after) => !before && recordOf(after).required === true
const losesOption: Test = (before, after) => after !== undefined && lost(before, after)
const gainsOption: Test = (before, after) => before !== undefined && gained(before, after)

/** What an action can do that nothing could before. These hold for a new action too. */
export const GRANT_RULES: readonly Rule[] = [
  widened('agentTool', set, 'a new agent tool'),
  widened('secrets', gainedName, 'a new secret'),
  widened('secretsVia', gainedName, 'its GitHub job gets a new secret'),
  widened('envFile', gained, 'reads another dotenv file'),
  widened('on.*', firesMore, 'a new or changed trigger'),
  widened('github.permissions', morePermission, 'a new GitHub permission'),
  widened('github.setup', setOrReplaced, 'other steps run in its GitHub job'),
]

export const ACTION_RULES: readonly Rule[] = [
  ...GRANT_RULES,
  widened('confirm', asksLess, 'asks for approval less often'),
  widened('confirmVia', lost, 'an approval on its way is gone'),
  widened('steps.*', dropsApproval, 'a step that asked for approval is gone'),
  widened('steps.*.confirm', asksLess, 'a step no longer asks for approval'),
  widened('github.environment', replacedOrUnset, 'leaves its GitHub environment'),
  widened('callers', moreCallers, 'more callers may run it'),
  widened('panelEntry', set, 'the panel may run it'),
  widened('effect', weakerEffect, 'declares a weaker effect'),
  widened('poll', set, 'the guard against repeated calls is off'),
  widened('when', unset, 'runs in any repository'),
  widened('when.files', gained, 'runs in more repositories'),
  widened('sandbox', unset, 'no longer confined'),
  widened('sandbox.network', set, 'may use the network'),
  widened('sandbox.write', writesElsewhere, 'may write to more paths'),
  widened('inputs.*.type', takesMore, 'accepts more values'),
  widened('inputs.*.list', set, 'accepts many values'),
  widened('inputs.*.options', gainsOption, 'accepts more values'),
  widened('inputs.*.pattern', replacedOrUnset, 'may accept more values'),
  widened('inputs.*.maxLength', raised, 'accepts longer values'),
  widened('inputs.*.maximum', raised, 'accepts larger values'),
  widened('inputs.*.minimum', lowered, 'accepts smaller values'),
  widened('inputs.*.exists', unset, 'accepts paths that do not exist'),
  breaking('agentTool', unset, 'a removed agent tool'),
  breaking('inputs.*', unset, 'a removed input'),
  breaking('inputs.*', addsRequired, 'a new required input'),
  breaking('inputs.*.required', set, 'the input is now required'),
  breaking('inputs.*.type', changed, 'a changed type'),
  breaking('inputs.*.list', changed, 'a changed type'),
  breaking('inputs.*.options', losesOption, 'a removed option'),
  breaking('outputFormat', changed, 'a changed type of data'),
  breaking('outputSchema.type', replacedOrUnset, 'a changed type of data'),
]

/** For an action that is an agent tool on both sides. */
export const TOOL_RULES: readonly Rule[] = [
  ...ACTION_RULES,
  widened('inputs.*', set, 'a new input of an agent tool'),
  breaking('toolName', changed, 'the old tool name is gone'),
  breaking('callers', dropsAgent, 'agents may no longer run it'),
]
