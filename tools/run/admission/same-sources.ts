// A script is loaded before a person is asked, but its `sources` are read only when a command starts.
import { visible } from '../../base/visible.js'
import type { Action } from '../../catalog/action.js'
import { Failure } from '../../define/failure.js'
import type { ApprovedCall, SourceHashes } from '../model/call.js'

const MOST_NAMES = 10

type Watched = Pick<ApprovedCall, 'root' | 'graph' | 'heldSources'>

export async function hashSources(root: string, actions: readonly Action[]): Promise<SourceHashes> {
  const having = actions.filter(({ sources }) => sources)
  if (having.length === 0) return new Map()
  const { hashSourceFiles } = await import('../../catalog/source-files.js')
  return new Map(having.map((action) => [action.id, hashSourceFiles(root, [action])]))
}

/** Call it before a question. What it gives throws if one of the calls' `sources` has changed since. */
export async function noteSources(calls: readonly Watched[]): Promise<() => Promise<void>> {
  const { root } = calls[0]!
  const actions = calls.flatMap(({ graph }) => graph.actions)
  for (const call of calls) await requireHeldSources(call, actions)
  const before = await hashSources(root, actions)
  return async () => {
    const changed = changesBetween(before, await hashSources(root, actions))
    if (changed.length > 0) throw changedWhileAsking(changed)
  }
}

/** Throws if these actions' `sources` are no longer the ones that a person has vouched for. */
export async function requireHeldSources(
  { root, heldSources }: Watched,
  actions: readonly Action[],
): Promise<void> {
  if (!heldSources) return
  const changed = changesBetween(heldSources, await hashSources(root, actions))
  if (changed.length === 0) return
  throw new Failure(
    'STALE',
    `${namesOf(changed)} changed during this call, and no person has seen that. Call again. ` +
      'If a run writes it, exclude it from "sources".',
  )
}

export function changedWhileAsking(files: readonly string[]): Failure {
  return new Failure(
    'STALE',
    `${namesOf(files)} changed while the question was open, so the answer does not hold. ` +
      'Review the change, then call again.',
  )
}

function changesBetween(earlier: SourceHashes, now: SourceHashes): string[] {
  const changed = [...now].flatMap(([id, after]) => {
    const before = earlier.get(id) ?? after
    return [...before.keys(), ...after.keys()].filter(
      (file) => before.get(file) !== after.get(file),
    )
  })
  return [...new Set(changed)]
}

function namesOf(files: readonly string[]): string {
  const more = files.length > MOST_NAMES ? ` and ${files.length - MOST_NAMES} more` : ''
  return files.slice(0, MOST_NAMES).map(visible).join(', ') + more
}
