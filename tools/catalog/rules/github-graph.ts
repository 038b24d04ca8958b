import type { Action } from '../action.js'
import { githubTriggersOf } from '../github-triggers.js'
import { Graph, mayAsk } from '../graph.js'
import type { Problem } from '../problem.js'
import type { CatalogRule } from './rule.js'

/** A GitHub job also runs every action that its own action reaches, so those are checked too. */
export const workflowsCanProvide: CatalogRule = ({ actions }) => {
  const graph = new Graph(actions)
  return actions
    .filter((action) => githubTriggersOf(action).length > 0)
    .flatMap((action) => {
      const reached = graph.reach(action)
      return [...secretProblems(action, reached), ...approvalProblems(action, reached)]
    })
}

function secretProblems(action: Action, reached: Action[]): Problem[] {
  return reached.flatMap(({ id, source, secrets }) =>
    secrets.flatMap((name, index) => {
      const at = { file: action.source, path: id === action.id ? ['secrets', index] : ['on'] }
      if (name.endsWith('*')) {
        const message = `a GitHub workflow gets each secret by name, so it cannot give "${name}". List the names in ${source}.`
        return { ...at, message }
      }
      if (!/^GITHUB_(?!TOKEN\??$)/i.test(name)) return []
      const message = `GitHub stores no secret whose name starts with GITHUB_. Rename "${name}" in ${source}.`
      return { ...at, warning: true, message }
    }),
  )
}

function approvalProblems(action: Action, reached: Action[]): Problem[] {
  const { source: file, github, environments } = action
  if (environments || !reached.some(mayAsk)) return []
  if (!github?.environment) {
    const message =
      'on GitHub, a run that needs approval will be refused. Set github.environment to an environment with required reviewers.'
    return [{ file, path: ['on'], warning: true, message }]
  }
  const message =
    'an approval is looked up by this name, so it cannot be an expression. Write it out.'
  return github.environment.includes('${{')
    ? [{ file, path: ['github', 'environment'], message }]
    : []
}
