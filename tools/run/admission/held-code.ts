// A call is judged once, but some of its code is read from the work tree only when a process starts.
import { join } from 'node:path'
import { hashFile } from '../../base/hash.js'
import { someOf } from '../../base/text.js'
import { visible } from '../../base/visible.js'
import type { Action } from '../../catalog/action.js'
import { Failure } from '../../define/failure.js'
import type { AdmittedCall, Call, CodeHashes, HeldCode } from '../model/call.js'
import type { Host } from '../model/host.js'

const MOST_NAMES = 10

type Loaded = Pick<AdmittedCall, 'root' | 'config' | 'action' | 'graph' | 'code'>
type Watched = Loaded & Pick<AdmittedCall, 'held'>

/** Notes the code that a person has vouched for, by the pin or by a request's review. */
export async function holdCode(
  call: Loaded,
  { approved }: Call,
  { server }: Host,
): Promise<HeldCode | undefined> {
  if (!approved && !server?.pin) return undefined
  const by = approved ? 'request' : 'pin'
  const { root, action, graph } = call
  const hashes = await hashCode(call, by, graph.actions)
  // Loading took time since they vouched, so what was hashed just now may be newer.
  if (approved) {
    const { readReachedCode } = await import('../../policy/reached-code.js')
    if (readReachedCode(root, action.id).hash !== approved.codeHash) throw unseen('Its code')
  } else if (server?.pin && [...hashes.values()].some(({ size }) => size > 0)) {
    const changed = server.pin.namesOf(server.pin.changesOf(graph.actions))
    if (changed.length > 0) throw unseen(namesOf(changed))
  }
  return { by, hashes }
}

/** Throws if what these actions would read is no longer what a person has vouched for. */
export async function requireHeldCode(call: Watched, actions: readonly Action[]): Promise<void> {
  const { held } = call
  if (!held) return
  const changed = changesBetween(held.hashes, await hashCode(call, held.by, actions))
  if (changed.length > 0) throw unseen(namesOf(changed))
}

/** Call it before a question. What it gives throws if the calls' code has changed since. */
export async function noteCode(calls: readonly Watched[]): Promise<() => Promise<void>> {
  const hashesOf = (call: Watched): Promise<CodeHashes> =>
    hashCode(call, call.held?.by, call.graph.actions)
  const before: CodeHashes[] = []
  for (const call of calls) {
    await requireHeldCode(call, call.graph.actions)
    before.push(call.held?.hashes ?? (await hashesOf(call)))
  }
  return async () => {
    for (const [index, call] of calls.entries()) {
      const changed = changesBetween(before[index]!, await hashesOf(call))
      if (changed.length > 0) throw changedWhileAsking(changed)
    }
  }
}

export function changedWhileAsking(files: readonly string[]): Failure {
  return new Failure(
    'STALE',
    `${namesOf(files)} changed while the question was open, so the answer does not hold. ` +
      'Review the change, then call again.',
  )
}

function unseen(what: string): Failure {
  return new Failure(
    'STALE',
    `${what} changed during this call, and no person has seen that. Call again. ` +
      'If a run writes one of its own "sources", exclude that file.',
  )
}

async function hashCode(
  call: Loaded,
  by: HeldCode['by'] | undefined,
  actions: readonly Action[],
): Promise<CodeHashes> {
  const hashes = new Map<string, Map<string, string | null>>()
  for (const action of actions.filter(({ sources }) => by ?? sources)) {
    const files = await filesReadLate(call, by, action)
    hashes.set(action.id, new Map(files.map((file) => [file, hashFile(join(call.root, file))])))
  }
  return hashes
}

async function filesReadLate(
  { root, config, code }: Loaded,
  by: HeldCode['by'] | undefined,
  action: Action,
): Promise<string[]> {
  const { sourceFilesOf } = await import('../../catalog/source-files.js')
  if (!by) return sourceFilesOf(root, [action])
  const { commandFilesOf, fetchingFilesOf } = await import('../../catalog/command-files.js')
  const { scriptFilesOf } = await import('../../policy/reached-code.js')
  // Any other script runs from the copy that was made when it was judged.
  const isLoadedAnew = !action.exec && (await code.snapshotOf(action.id)) === null
  return [
    ...(by === 'request' ? commandFilesOf(root, [action], config) : sourceFilesOf(root, [action])),
    ...fetchingFilesOf(root, [action], config),
    ...(isLoadedAnew ? scriptFilesOf(root, [action.source]).keys() : []),
  ]
}

function changesBetween(earlier: CodeHashes, now: CodeHashes): string[] {
  const changed = [...now].flatMap(([id, after]) => {
    const before = earlier.get(id) ?? after
    return [...before.keys(), ...after.keys()].filter(
      (file) => before.get(file) !== after.get(file),
    )
  })
  return [...new Set(changed)]
}

function namesOf(files: readonly string[]): string {
  return someOf(files.map(visible), MOST_NAMES)
}
