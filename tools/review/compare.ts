import { isDeepStrictEqual } from 'node:util'
import type { Action, Catalog } from '../catalog/action.js'
import { githubTriggersOf } from '../catalog/github-triggers.js'
import { Graph } from '../catalog/graph.js'
import { toAction } from '../catalog/to-action.js'
import { compareFields } from './compare-fields.js'
import type { ActionChange, FieldChange, Marks, Report } from './report.js'
import { ACTION_RULES, GRANT_RULES, TOOL_RULES, type Reviewed } from './rules/action.js'
import { CONFIG_RULES } from './rules/config.js'

/** `changedCode` gives, by id, the files of an action that differ. */
export function compareCatalogs(
  base: Catalog,
  head: Catalog,
  changedCode: ReadonlyMap<string, string[]> = new Map(),
  changedPins: ReadonlyMap<string, FieldChange[]> = new Map(),
): Pick<Report, 'widened' | 'breaking' | 'config' | 'actions'> {
  const old = new Map(withJobSecrets(base).map((action) => [action.id, action]))
  const kept = new Set(head.actions.map(({ id }) => id))
  const actions = [
    ...withJobSecrets(head).map((action) => {
      const before = old.get(action.id)
      return before ? changed(before, action, changedCode.get(action.id) ?? []) : added(action)
    }),
    ...base.actions.filter(({ id }) => !kept.has(id)).map(removed),
  ]
    .map((action) => ({
      ...action,
      changes: [...action.changes, ...(changedPins.get(action.id) ?? [])],
    }))
    .filter(({ changes }) => changes.length > 0)

  const config = compareFields(base.config, head.config, CONFIG_RULES)
  const all = [...config, ...actions.flatMap(({ changes }) => changes)]
  return {
    widened: all.filter((change) => change.widened).length,
    breaking: all.filter((change) => change.breaking).length,
    config,
    actions: actions.sort((left, right) => urgency(right.changes) - urgency(left.changes)),
  }
}

/** A GitHub job also gets the secrets of all that its action reaches, so one new link can add some. */
function withJobSecrets({ actions }: Catalog): Action[] {
  const graph = new Graph(actions)
  return actions.map((action) => {
    const reached = githubTriggersOf(action).length > 0 ? graph.reach(action).slice(1) : []
    const secretsVia = [...new Set(reached.flatMap(({ secrets }) => secrets))].sort()
    return secretsVia.length > 0 ? { ...action, secretsVia } : action
  })
}

/** A new action is compared with the defaults. Its effect is shown even if it is the default. */
function added(action: Action): ActionChange {
  const { id, source, agentTool } = action
  const defaults = fieldsOf(toAction(id, source, { description: '' }))
  const blank = { ...defaults, description: undefined, effect: undefined }
  const changes = compareFields(blank, fieldsOf(action), GRANT_RULES)
  for (const change of changes) change.before = undefined
  return { id, status: 'added', agentTool, changes }
}

function removed({ id, agentTool, internal, source }: Action): ActionChange {
  const what = agentTool ? 'a removed agent tool' : 'a removed action'
  const breaking = internal ? undefined : what
  const changes = [{ field: 'source', before: source, breaking }]
  return { id, status: 'removed', agentTool, changes }
}

function changed(before: Action, after: Action, files: string[]): ActionChange {
  const { id, agentTool } = after
  const rules = before.agentTool && agentTool ? TOOL_RULES : ACTION_RULES
  const changes: FieldChange[] = isDeepStrictEqual(before, after)
    ? []
    : compareFields(fieldsOf(before), fieldsOf(after), rules)
  // A script that an installed package holds is not in git, but its catalog entry is.
  const runsOtherCode = (['source', 'package', 'exec'] as const).some(
    (field) => !isDeepStrictEqual(before[field], after[field]),
  )
  const code = files.length === 0 && runsOtherCode ? [after.source] : files
  if (code.length > 0) {
    const widened = agentTool ? 'the code of an agent tool changed' : undefined
    changes.push({ field: 'code', after: code, widened })
  }
  return { id, status: 'changed', agentTool, changes }
}

/** The catalog's own `command` is left out, since it only repeats the inputs, as is `onlyNeeds`. */
function fieldsOf({ args, exec, ...fields }: Action): Reviewed {
  const inputs = Object.fromEntries(args.map(({ name, ...input }) => [name, input]))
  return { ...fields, onlyNeeds: undefined, command: exec, inputs }
}

function urgency(changes: Marks[]): number {
  if (changes.some((change) => change.widened)) return 2
  return changes.some((change) => change.breaking) ? 1 : 0
}
