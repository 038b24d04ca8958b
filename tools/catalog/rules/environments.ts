// The checks of `environments`, `secretSources` and the input that chooses, for `ops gen`.
import { didYouMean } from '../../base/suggest.js'
import { quote, quoteAll } from '../../base/text.js'
import type { Config, SecretSources } from '../../define/config.js'
import { isTool, type Action } from '../action.js'
import { alwaysChooses, environmentInput, environmentsFor } from '../environments.js'
import { githubTriggersOf, matrixAxes } from '../github-triggers.js'
import { Graph } from '../graph.js'
import { traitsOf } from '../input-types.js'
import { CONFIG_FILE } from '../paths.js'
import type { FieldPath, Finding } from '../problem.js'
import { isNamed } from '../secret-names.js'
import { COMPUTED } from '../step.js'
import type { CatalogRule, ScriptRule } from './rule.js'

/** It is typed as a flag's value, and stands in an expression of GitHub's. */
const ENVIRONMENT_NAME = /^[A-Za-z][\w.-]{0,63}$/
const VARIABLE_NAME = /^[A-Za-z_]\w*$/

export function environmentsAreSound({ environments = {}, secretSources }: Config): Finding[] {
  const names = Object.keys(environments)
  const inEach = Object.entries(environments).flatMap(
    ([name, { env = {}, secretSources: own }]) => {
      const at = (message: string | false | undefined, ...path: string[]): Finding[] =>
        message ? [{ path: ['environments', name, ...path], message }] : []
      const twin = names.find((other) => other.toLowerCase() === name.toLowerCase())
      return [
        ...at(
          !ENVIRONMENT_NAME.test(name) &&
            `${quote(name)} cannot name an environment. Use a letter, then at most 63 letters, digits, ".", "-" or "_".`,
        ),
        ...at(
          twin !== name &&
            `GitHub ignores case, so it takes ${quote(name)} for ${quote(twin)}. Rename one.`,
        ),
        ...Object.keys(env).flatMap((key) => [
          ...at(
            !/^[^=\0]+$/.test(key) &&
              `${quote(key)} cannot name a variable. Use letters, digits and _.`,
            'env',
            key,
          ),
          ...at(
            own &&
              Object.hasOwn(own, key) &&
              `${quote(key)} is also in "secretSources". Keep one of them.`,
            'env',
            key,
          ),
        ]),
        ...sourceFindings(own, ['environments', name, 'secretSources']),
      ]
    },
  )
  return [...sourceFindings(secretSources, ['secretSources']), ...inEach]
}

function sourceFindings(sources: SecretSources = {}, at: FieldPath): Finding[] {
  return Object.entries(sources).flatMap(([name, command]): Finding | [] => {
    const path = [...at, name]
    const program = (typeof command === 'string' ? command.trim().split(/\s/, 1) : command)[0] ?? ''
    if (!VARIABLE_NAME.test(name)) {
      return {
        path,
        message: `${quote(name)} cannot name a secret. Write one whole name, as in DB_PASSWORD.`,
      }
    }
    if (program.includes('node_modules/.bin/')) {
      return {
        path,
        message: `a source's program never comes from node_modules/.bin. Use one that is installed on the machine.`,
      }
    }
    if (program === '' || (/\s/.test(program) && !program.includes('/'))) {
      return {
        path,
        message: `${quote(program)} is no program. Give each word an element of its own, or write one line for bash.`,
      }
    }
    return []
  })
}

export const choosesOneEnvironment: ScriptRule = ({ action }) => {
  const [first, ...others] = action.args.filter((arg) => traitsOf(arg).isEnvironment)
  if (!first) return []
  const findings = others.map(({ name }): Finding => ({
    path: ['inputs', name, 'type'],
    message: `a run has one environment, and "${first.name}" chooses it. Make "${name}" a choice.`,
  }))
  if (first.list) {
    const message =
      'a run has one environment. Remove "list", and give a step a matrix to go through several.'
    findings.push({ path: ['inputs', first.name, 'list'], message })
  }
  if (action.github?.environment) {
    const message = `the input "${first.name}" chooses the job's environment. Remove github.environment.`
    findings.push({ path: ['github', 'environment'], message })
  }
  return findings
}

export const environmentsCanBeChosen: CatalogRule = ({ actions }) => {
  const graph = new Graph(actions)
  return actions
    .filter(({ environments = {} }) => Object.keys(environments).length > 0)
    .flatMap((action) =>
      [...forAgents(action), ...onGitHub(action), ...forWhatItReaches(graph, action)].map(
        (finding) => ({ ...finding, file: action.source }),
      ),
    )
}

/** A client refuses every tool of a server if one offers an empty choice. */
function forAgents(action: Action): Finding[] {
  if (!isTool(action) || environmentsFor(action, 'agent').length > 0) return []
  const message =
    'no environment of this tool allows an agent. Add "agent" to the callers of one, or set agentTool: false.'
  return [{ path: ['agentTool'], message }]
}

function onGitHub(action: Action): Finding[] {
  const triggers = githubTriggersOf(action)
  if (triggers.length === 0) return []
  const { name, default: fallback } = environmentInput(action)!
  const allowed = environmentsFor(action, 'ci')
  const axis = matrixAxes(action).get(name)
  const isUnattended = triggers.some((trigger) => trigger !== 'dispatch')
  const chosen = axis ?? (isUnattended && fallback !== null ? [fallback] : [])
  const refused = chosen.filter((each) => !allowed.some((one) => one === each))
  if (allowed.length > 0 && refused.length === 0) return []
  const fix =
    allowed.length > 0 ? `Use one of ${quoteAll(allowed)}.` : 'Add "ci" to the callers of one.'
  const what =
    refused.length > 0 ? `the environment ${quote(refused[0])}` : 'any of its environments'
  return [
    {
      path: axis ? ['github', 'matrix', name] : ['on'],
      message: `GitHub Actions cannot choose ${what}. ${fix}`,
    },
  ]
}

/** Only warnings, since a run in one of its environments may still be sound. */
function forWhatItReaches(graph: Graph, action: Action): Finding[] {
  const { name, options = [] } = environmentInput(action)!
  const naming = Object.entries(action.steps ?? {}).flatMap(([stepName, step]): Finding | [] => {
    const target = graph.find(step.uses)
    const input = target && environmentInput(target)
    if (!input || !alwaysChooses(action) || step.if !== undefined) return []
    const given = [step.with, step.matrix].flatMap((each) =>
      each === COMPUTED ? [] : (each?.[input.name] ?? []),
    )
    if (given.every((each) => options.every((option) => option === each))) return []
    const message = `step "${stepName}" inherits the environment, and a run is refused if it names another. Leave its "${input.name}" out.`
    return { path: ['steps', stepName], warning: true, message }
  })
  const narrower = graph.reach(action).flatMap(({ id, environments }): Finding | [] => {
    const lacking = options.filter((each) => environments && !Object.hasOwn(environments, each))
    const isBehindCondition = Object.values(action.steps ?? {}).some(
      (step) => step.if !== undefined,
    )
    if (lacking.length === 0 || isBehindCondition || action.calls) return []
    const message = `it reaches ${id}, which does not run in ${quoteAll(lacking)}. Leave that out of "options" here.`
    return { path: ['inputs', name], warning: true, message }
  })
  return [...naming, ...narrower]
}

/** A source with a misspelt name never runs, and the action gets the shell's value in its place. */
export const sourcesAreDeclared: CatalogRule = ({ actions, config }, ids) => {
  // A script that did not load may be the one that declares it.
  if (actions.length < ids.length) return []
  const declared = actions.flatMap(({ secrets }) => secrets.map((name) => name.replace(/\?$/, '')))
  const places: [FieldPath, SecretSources | undefined][] = [
    [[], config.secretSources],
    ...Object.entries(config.environments ?? {}).map(
      ([name, { secretSources }]): [FieldPath, SecretSources | undefined] => [
        ['environments', name],
        secretSources,
      ],
    ),
  ]
  return places.flatMap(([path, sources = {}]) =>
    Object.keys(sources)
      .filter((name) => !actions.some((action) => isNamed(name, action.secrets)))
      .map((name) => ({
        file: CONFIG_FILE,
        path: [...path, 'secretSources', name],
        warning: true,
        message: `no action lists ${quote(name)} in "secrets", so its source never runs.${didYouMean(name, declared) || ' List it there, or remove this.'}`,
      })),
  )
}
