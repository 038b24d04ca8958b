import { hashOf } from '../../base/hash.js'
import { takeLock } from '../../state/lock.js'
import type { Outcome } from '../body/read-outcome.js'
import type { Flow } from '../workflow/run-step.js'
import type { Body } from './wrappers.js'

export async function alone({ trace, run, output }: Flow, body: Body): Promise<Outcome> {
  const { root } = trace.store
  const lock = hashOf(`${root}\0${run.actionId}`).slice(0, 16)
  const held = run.locks ?? []
  // A run inside the holder would wait for good. It takes turns only with the others in there.
  const level = held.filter((each) => each === lock).length
  const release = await takeLock(root, `exclusive_${lock}_${level}`, {
    signal: run.signal,
    onWait: () => output.note(`waiting for another run of ${run.actionId} to end.`),
  })
  run.locks = [...held, lock]
  try {
    return await body()
  } finally {
    release()
  }
}
