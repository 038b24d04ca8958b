import { hashOf } from '../../base/hash.js'
import type { Action } from '../../catalog/action.js'
import { scriptIdOf } from '../../catalog/inline-steps.js'
import type { AdmittedCall, AdmittedCode } from '../model/call.js'

/** One hash for the scripts of an action and of all that it reaches. */
export function codeHashOf(
  { graph, code }: Pick<AdmittedCall, 'graph'> & { code: Pick<AdmittedCode, 'hashOf'> },
  action: Action,
): string {
  return hashOf(
    graph
      .reach(action)
      .map(({ id }) => code.hashOf(scriptIdOf(id)))
      .join(),
  )
}
