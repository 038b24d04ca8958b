// The actions that ran before a cached one, and what they made.
import { join } from 'node:path'
import { statOf } from '../../../base/files.js'
import type { Action } from '../../../catalog/action.js'
import { ancestorsOf } from '../../../catalog/step.js'
import { findFiles } from '../../../policy/find-files.js'
import { CacheFiles } from '../../../state/cache-files.js'
import type { Scope } from '../../scope/scope.js'
import { fingerprint } from './fingerprint.js'

/** All that its `needs` reach, and for a step, all that the steps which it waits for reach. */
export function prerequisitesOf({ call: { graph }, run }: Scope): Action[] {
  const { step } = run.identity
  const steps = run.inherited.parent?.steps ?? {}
  const earlier =
    step === null ? [] : [...ancestorsOf(steps, step)].map((name) => steps[name]!.uses)
  const ids = [...(run.action.needs ?? []), ...earlier]
  return [...new Set(ids.flatMap((id) => graph.reach(graph.get(id))))]
}

/**
 * A hash of what prerequisites without `cache.outputs` have made: each file that has changed since
 * the call began. Those of earlier calls count too, since a tool such as make may skip its work.
 */
export async function madeByPrerequisites(
  scope: Scope,
  declared: ReadonlySet<string>,
): Promise<{ hash: string; by: string[] }> {
  const { call, shared, run } = scope
  const { root } = call
  const by = prerequisitesOf(scope)
    .filter(writesUndeclared)
    .map(({ id }) => id)
  if (by.length === 0) return { hash: '', by }

  const memory = new CacheFiles(root)
  const name = `made-for-${run.action.id}`
  const earlier = new Set(memory.read(name) as string[] | undefined)
  const isMade = (file: string): boolean =>
    earlier.has(file) || (statOf(join(root, file))?.ctimeMs ?? 0) >= shared.startedAt
  const made = (await findFiles(root, ['**'])).filter((file) => !declared.has(file) && isMade(file))
  memory.write(name, made)
  return { hash: await fingerprint(root, made, run.signal), by }
}

function writesUndeclared({ effect, cache, service, steps }: Action): boolean {
  return effect !== 'read' && !cache?.outputs && !service && !steps
}
