// What a job on GitHub Actions needs to know before it makes its call.
import type { Action } from '../catalog/action.js'
import { loadAction } from '../catalog/load-action.js'
import type { ScriptStore } from '../catalog/script-store.js'
import { Failure } from '../define/failure.js'
import { grantAll } from '../policy/grants.js'
import { parentRunOf } from '../policy/lineage.js'
import { isWeakValue } from '../policy/redaction/redactor.js'

export { writeArtifact } from '../state/artifact.js'
export { reviewerApprover, type FindReview } from './reviewer.js'

/** The caller `ci` may do more than others, so no other caller's run may become it. */
export function requireGitHubJob(): void {
  if (process.env.GITHUB_ACTIONS === 'true' && !parentRunOf(process.env)) return
  throw new Failure(
    'DENIED',
    'The command ci runs only as a step of a job on GitHub Actions. ' +
      'Here, use ".ops/ops run", with --remote to run it there.',
  )
}

/** The action, and the values that the runner should mask too. */
export async function lookAhead(
  store: ScriptStore,
  id: string,
): Promise<{ action?: Action; secrets: string[] }> {
  try {
    const { action, graph, config } = await loadAction(store, id)
    const { masked } = await grantAll(store.root, { config, actions: graph.reach(action) })
    return { action, secrets: masked.filter((value) => !isWeakValue(value)) }
  } catch (error) {
    // invoke() meets the same failure, and records it.
    if (error instanceof Failure) return { secrets: [] }
    throw error
  }
}
