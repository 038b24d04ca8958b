import type { Call } from '../../api/invoke.js'
import { planInOrder, type Plan, type PlannedRun } from '../../api/plan.js'
import { asksInRun } from '../../catalog/graph.js'
import { describeRequirement } from '../../catalog/requirements.js'
import type { ScriptStore } from '../../catalog/script-store.js'
import { COMPUTED, inRunOrder, type Step } from '../../catalog/step.js'
import { describeApproval, describeSandbox } from '../../generate/policy-facts.js'
import { oneLine, paint, print, printJson } from './output.js'
import { columns } from './table.js'

const MOST_CHANGES = 10
const CACHE_WORDS = { hit: 'hit', restore: 'hit, by restoring its outputs', miss: 'miss' }

export async function showPlans(
  store: ScriptStore,
  calls: Call[],
  { json, terminal }: { json?: boolean; terminal: boolean },
): Promise<number> {
  const plans = await planInOrder(store, calls, { terminal })
  if (json) printJson(plans.length > 1 ? plans : plans[0])
  for (const [index, planned] of json ? [] : plans.entries()) {
    if (index > 0) print('')
    printPlan(planned)
  }
  return 0
}

function printPlan(plan: Plan): void {
  const { actionId, effect, inputs, environment, runs, questions, keptSteps } = plan
  const where = environment === undefined ? '' : ` in ${environment}`
  const section = (title: string, body: string): void => print(`\n${title}\n${body}`)
  print(`${paint('bold', `Plan for ${actionId}${where}`)} (effect: ${effect}). Nothing is run.`)
  const inputRows = Object.entries(inputs ?? {}).map(([name, value]): [string, string] => [
    name,
    oneLine(JSON.stringify(value)),
  ])
  if (inputRows.length > 0) section('Inputs:', columns(inputRows))
  section('Would run:', columns(runs.filter(({ certain }) => certain).map(toRow)))
  for (const { action } of runs) {
    const rows = inRunOrder(action.steps ?? {}).map(([name, step]) =>
      stepRow(name, step, action.id === actionId && keptSteps.includes(name)),
    )
    if (rows.length > 0) section(`Steps of ${action.id}:`, columns(rows))
  }
  const possible = runs.filter(({ certain }) => !certain)
  if (possible.length > 0) section('May run:', columns(possible.map(toRow)))
  const sources = new Map(runs.flatMap((run) => Object.entries(run.secretSources ?? {})))
  const sourceRows = [...sources].map(([name, line]): [string, string] => [name, oneLine(line)])
  if (sourceRows.length > 0) section('Would fetch:', columns(sourceRows))
  const cacheRows = runs.flatMap(cacheRowsOf)
  if (cacheRows.length > 0) section('Cache:', columns(cacheRows))
  const programs = runs.flatMap((run) => run.programs ?? []).map(programRow)
  const distinct = new Map(programs.map((row) => [row.join(), row]))
  if (distinct.size > 0) section('Requires:', columns([...distinct.values()]))
  const later = runs.filter(({ action }) => asksInRun(action)).map(({ action }) => action.id)
  if (later.length > 0) print(`\nMay ask for approval while it runs: ${later.join(', ')}`)
  if (questions.length === 0) return print('\nNo approval is needed to start.')
  section('Would ask for approval first:', questions.map((text) => `  ${oneLine(text)}`).join('\n'))
}

function toRow({ action, missingSecrets }: PlannedRun): [string, string] {
  const approval = describeApproval(action)
  const facts = [
    action.exec ? [action.exec].flat().join(' ') : action.source,
    action.effect,
    approval && `approval ${approval}`,
    action.secrets.length > 0 && `secrets ${action.secrets.join(', ')}`,
    missingSecrets.length > 0 && `MISSING ${missingSecrets.join(', ')}`,
    describeSandbox(action),
  ]
  return [action.id, oneLine(facts.filter(Boolean).join(' · '))]
}

function cacheRowsOf({ action, cache }: PlannedRun): [string, string][] {
  if (!action.cache) return []
  if (!cache) return [[action.id, 'depends on inputs that are chosen as it runs']]
  const { status, changes, unlessChangedBy } = cache
  const more = changes.length - MOST_CHANGES
  const doubt =
    unlessChangedBy.length > 0 && `as it is before ${unlessChangedBy.join(', ')} has run`
  const lines = [
    [CACHE_WORDS[status], doubt].filter(Boolean).join(', '),
    ...changes.slice(0, MOST_CHANGES).map((change) => `  ${oneLine(change)}`),
    ...(more > 0 ? [`  and ${more} more`] : []),
  ]
  return lines.map((line, index) => [index === 0 ? action.id : '', line])
}

function stepRow(name: string, step: Step, isKept: boolean): [string, string] {
  const facts = [
    step.uses,
    step.matrix &&
      `for each of ${step.matrix === COMPUTED ? 'a computed matrix' : JSON.stringify(step.matrix)}`,
    step.needs.length > 0 && `after ${step.needs.join(', ')}${step.always ? ', always' : ''}`,
    step.with && `with ${step.with === COMPUTED ? 'computed inputs' : JSON.stringify(step.with)}`,
    step.if !== undefined && 'if its condition holds',
    step.confirm === COMPUTED
      ? 'may ask first'
      : step.confirm && `asks first${step.confirm === true ? '' : `: ${step.confirm}`}`,
    isKept && 'kept from the earlier run',
  ]
  return [name, oneLine(facts.filter(Boolean).join(' · '))]
}

function programRow(check: NonNullable<PlannedRun['programs']>[number]): [string, string] {
  const { path, foundVersion, fault, installer, hint } = check
  const facts = !fault
    ? [foundVersion, path]
    : installer
      ? [fault, `${installer} may install it first`]
      : [`MISSING: ${fault}`, hint && `to get it: ${hint}`]
  return [oneLine(describeRequirement(check)), oneLine(facts.filter(Boolean).join(' · '))]
}
