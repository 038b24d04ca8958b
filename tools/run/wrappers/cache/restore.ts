// `cache: { restore: true }`: brings back the outputs of an earlier result.
import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { copyOutputsBack, readStored, type Stored } from '../../../state/output-store.js'
import { digestOf, fingerprint, type Hashes } from './fingerprint.js'
import type { Subject } from './subject.js'
import { faultOf, lastState, remember, type Entry, type Look } from './verdict.js'

export type StoredResult = Stored<{ entry: Entry; outputs: Hashes }>

export function findRestorable(subject: Subject, { key, state }: Look): StoredResult | undefined {
  const stored = readStored(subject.call.root, key) as StoredResult | undefined
  if (!stored || faultOf(subject, stored.about.entry)) return undefined
  // A file that is in the way is removed only if the last run made it, and no one has changed it.
  const madeLast = lastState(subject)?.outputs ?? {}
  const isInTheWay = ([file, hash]: [string, string]): boolean =>
    !Object.hasOwn(stored.about.outputs, file) && madeLast[file] !== hash
  return Object.entries(state.outputs).some(isInTheWay) ? undefined : stored
}

/** False if the store is damaged or a file cannot be written. The action must then run. */
export async function restore(
  subject: Subject,
  seen: Look,
  stored: StoredResult,
): Promise<boolean> {
  const { root } = subject.call
  const { entry, outputs } = stored.about
  const now = seen.state.outputs
  try {
    for (const file of Object.keys(now)) if (!Object.hasOwn(outputs, file)) rmSync(join(root, file))
    const differing = Object.keys(outputs).filter((file) => outputs[file] !== now[file])
    copyOutputsBack(root, stored, differing)
  } catch {
    return false
  }
  const restored = await fingerprint(root, Object.keys(outputs), subject.run.signal)
  if (digestOf(restored) !== entry.outputs) return false
  remember(subject, entry, { ...seen.state, outputs })
  return true
}
