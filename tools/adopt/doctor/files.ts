import { someOf } from '../../base/text.js'
import { describeProblems } from '../../catalog/diagnostics.js'
import { isError } from '../../catalog/problem.js'
import { planChanges } from '../../generate/plan.js'
import type { Check } from './finding.js'

export const checkScripts: Check = async ({ root, problems, actions }) => {
  if (problems.length === 0) return [{ status: 'ok', message: `${actions.length} loaded` }]
  return [
    {
      status: problems.some(isError) ? 'fail' : 'warn',
      message: (await describeProblems(root, problems)).join('\n'),
      fix: 'Correct the above, then run ".ops/ops gen".',
    },
  ]
}

export const checkGeneratedFiles: Check = (repository) => {
  if (repository.problems.some(isError)) {
    return [{ status: 'skip', message: 'Not checked while a script is broken.' }]
  }
  const stale = planChanges(repository.root, repository).map(({ path }) => path)
  if (stale.length === 0) return [{ status: 'ok', message: 'Up to date' }]
  return [
    {
      // Agents, hooks and CI read the generated files, so stale ones are a failure.
      status: repository.actions.length > 0 ? 'fail' : 'warn',
      message: `Stale: ${someOf(stale)}`,
      fix: 'Run ".ops/ops gen", and commit what it writes.',
    },
  ]
}
