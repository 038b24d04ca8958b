import { hashOf } from '../../base/hash.js'
import { takeLock } from '../../state/lock.js'
import { withRun, type Wrapper } from '../scope/scope.js'

export const withLock: Wrapper = async (scope, next) => {
  const { call, run, output } = scope
  const lock = hashOf(`${call.root}\0${run.action.id}`).slice(0, 16)
  const held = run.inherited.locks ?? []
  // A run that the lock's holder started would wait for that holder for ever. So it gets a lock one
  // level deeper, which only the other runs inside that holder compete for.
  const level = held.filter((each) => each === lock).length
  // The first name is the same wherever the checkout is mounted. The first release knows the second.
  const names = [hashOf(run.action.id).slice(0, 16), lock]
  const onWait = (advice: string): void =>
    output.note(`waiting for another run of ${run.action.id} to end.${advice}`)
  const releases: (() => void)[] = []
  try {
    for (const name of names) {
      const options = { signal: run.signal, onWait }
      releases.unshift(await takeLock(call.root, `exclusive_${name}_${level}`, options))
    }
    return await next(withRun(scope, { inherited: { ...run.inherited, locks: [...held, lock] } }))
  } finally {
    for (const release of releases) release()
  }
}
