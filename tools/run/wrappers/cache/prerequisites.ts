// The actions that ran before a cached one, and what they made.
import { join } from 'node:path'
import { statOf } from '../../../base/files.js'
import type { Action } from '../../../catalog/action.js'
import { globsForAnyInputs } from '../../../catalog/cache-globs.js'
import { findFiles } from '../../../catalog/find-files.js'
import { CacheFiles } from '../../../state/cache-files.js'
import { fingerprint, type Hashes } from './fingerprint.js'
import type { Subject } from './subject.js'

/** All that is reached by its `needs`, and by what it or a run around it has waited for. */
export function prerequisitesOf({ call: { graph }, run }: Subject): Action[] {
  const ids = [...(run.action.needs ?? []), ...(run.inherited.waitedFor ?? [])]
  return [...new Set(ids.flatMap((id) => graph.reach(graph.get(id))))]
}

/**
 * The hashes of what prerequisites without `cache.outputs` have made: each file that has changed since
 * the call began. Those of earlier calls count too, since a tool such as make may skip its work.
 */
export async function madeByPrerequisites(subject: Subject, declared: Hashes): Promise<Hashes> {
  const { call, run, since } = subject
  const { root } = call
  if (!prerequisitesOf(subject).some(writesUndeclared)) return {}

  const memory = new CacheFiles(root)
  const name = `made-for-${run.action.id}`
  const earlier = new Set(memory.read(name) as string[] | undefined)
  const isMade = (file: string): boolean =>
    earlier.has(file) || (statOf(join(root, file))?.ctimeMs ?? 0) >= since
  // Other runs of this action, as in a matrix, write their outputs meanwhile.
  const ofOtherRuns = globsForAnyInputs(run.action, 'outputs')
    .filter((glob) => glob !== '**' && !run.action.cache?.outputs?.includes(glob))
    .map((glob) => `!${glob}`)
  const made = (await findFiles(root, ['**', ...ofOtherRuns])).filter(
    (file) => !Object.hasOwn(declared, file) && isMade(file),
  )
  if (made.some((file) => !earlier.has(file))) memory.write(name, made)
  return fingerprint(root, made, run.signal)
}

function writesUndeclared({ effect, cache, service, steps }: Action): boolean {
  return effect !== 'read' && !cache?.outputs && !service && !steps
}
