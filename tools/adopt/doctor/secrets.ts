import type { Action } from '../../catalog/action.js'
import { environmentInput, environmentNamed } from '../../catalog/environments.js'
import { Graph } from '../../catalog/graph.js'
import { installPageOf } from '../../catalog/known-programs.js'
import type { SecretSources } from '../../define/config.js'
import { expand } from '../../policy/expand.js'
import { foreseeRuns } from '../../policy/foreseen-runs.js'
import { grantAll, grantIn, placesForSecrets } from '../../policy/grants.js'
import { sourceOf, trustedPath } from '../../policy/secret-sources.js'
import { canExecute } from '../../process/find-program.js'
import { neededBy, type Check, type Finding, type Repository } from './finding.js'

/** An action in one of the environments in which it may run here. */
interface Placement {
  action: Action
  environment: string | undefined
  /** It runs there when no one says otherwise. Few machines are meant to hold the secrets of the rest. */
  isUsual: boolean
}

/** A finding names a secret, and never shows its value. No source is run, since one may prompt. */
export const checkSecrets: Check = async (repository) => {
  const { root, config, actions, runnable } = repository
  const granted = { root, config, ...(await grantAll(root, { config, actions: runnable })) }
  // By message and fix, since two actions may look for one name in different files.
  const found = new Map<string, { finding: Finding; actions: Set<Action> }>()
  for (const { action, environment, isUsual } of placementsOf(new Graph(actions), repository)) {
    const { missing, toFetch } = await grantIn(granted, action, environment)
    const where = environment === undefined ? '' : ` in ${environment}`
    const note = (message: string, fix: string): void => {
      const entry = found.get(message + fix) ?? {
        finding: { status: 'warn', message, fix },
        actions: new Set(),
      }
      if (isUsual) entry.finding.status = 'fail'
      entry.actions.add(action)
      found.set(message + fix, entry)
    }
    for (const name of missing) {
      note(
        `${name} is not set${where}.`,
        `Set it in ${placesForSecrets(config, action, environment)}.`,
      )
    }
    for (const name of toFetch) {
      const program = lackingProgram(repository, sourceOf(config, environment, name))
      if (!program) continue
      const page = installPageOf(program)
      note(
        `The source of ${name}${where} needs ${program}, which is not installed.`,
        page ? `Install it: ${page}` : 'Install it.',
      )
    }
  }
  const webhooks = new Set(config.notify?.map(({ urlSecret }) => urlSecret))
  const isSet = (name: string): boolean =>
    [...granted.grants.values()].some((each) => each.webhooks[name])

  const findings: Finding[] = [
    ...[...found.values()].map(({ finding, actions }) => ({
      ...finding,
      message: `${finding.message} ${neededBy([...actions])}`,
    })),
    ...[...webhooks]
      .filter((name) => runnable.length > 0 && !isSet(name))
      .map((name): Finding => ({
        status: 'warn',
        message: `${name} is not set, so its notifications are not sent.`,
        fix: `Set it in ${placesForSecrets(config)}.`,
      })),
  ]
  return findings.length > 0 ? findings : [{ status: 'ok', message: 'None is missing' }]
}

function placementsOf(graph: Graph, { config, runnable }: Repository): Placement[] {
  const isLocal = (environment: string | undefined): boolean =>
    environmentNamed(config, environment).callers?.some((caller) => caller !== 'ci') ?? true
  const isReached = new Set(runnable.flatMap((action) => graph.reach(action).slice(1)))
  // An internal action gets its environment from those that start it.
  const entries = runnable.filter((action) => !(action.internal && isReached.has(action)))
  const placements = entries.flatMap((called) => {
    const input = environmentInput(called)
    const choices = input?.options?.map((name) => ({ [input.name]: name })) ?? [{}]
    return choices.flatMap((inputs) =>
      foreseeRuns(graph, called.id, inputs).map(({ action, environment }) => ({
        action,
        environment,
        isUsual: environment === undefined || environment === input?.default,
      })),
    )
  })
  const isRunnable = new Set(runnable)
  return placements.filter(
    ({ action, environment }) => isRunnable.has(action) && isLocal(environment),
  )
}

/** Of a line for bash, only a first word that is known to be a program is judged. */
function lackingProgram(
  { root, config }: Repository,
  command: SecretSources[string],
): string | undefined {
  const isLine = typeof command === 'string'
  const program = isLine
    ? command.trim().split(/\s/, 1)[0]!
    : expand(command[0]!, root, process.env)
  if (isLine && !installPageOf(program)) return undefined
  return canExecute(program, root, trustedPath(root, config, process.env)) ? undefined : program
}
