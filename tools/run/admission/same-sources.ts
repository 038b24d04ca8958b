// A script is loaded before a person is asked, but its `sources` are read only when a command starts.
import { Failure } from '../../define/failure.js'
import type { AdmittedCall } from '../model/call.js'

const MOST_NAMES = 10

/** Call it before a question. What it gives throws if one of the calls' `sources` has changed since. */
export async function noteSources(
  calls: readonly Pick<AdmittedCall, 'root' | 'graph'>[],
): Promise<() => void> {
  const actions = calls.flatMap(({ graph }) => graph.actions).filter(({ sources }) => sources)
  if (actions.length === 0) return () => {}
  const { hashSourceFiles } = await import('../../catalog/source-files.js')
  const { root } = calls[0]!
  const before = hashSourceFiles(root, actions)
  return () => {
    const after = hashSourceFiles(root, actions)
    const files = new Set([...before.keys(), ...after.keys()])
    const changed = [...files].filter((file) => before.get(file) !== after.get(file))
    if (changed.length > 0) throw changedWhileAsking(changed)
  }
}

export function changedWhileAsking(files: readonly string[]): Failure {
  const more = files.length > MOST_NAMES ? ` and ${files.length - MOST_NAMES} more` : ''
  return new Failure(
    'STALE',
    `${files.slice(0, MOST_NAMES).join(', ')}${more} changed while the question was open, ` +
      'so the answer does not hold. Review the change, then call again.',
  )
}
